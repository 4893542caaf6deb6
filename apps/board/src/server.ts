import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { Context } from "@peaks/runtime-fs";
import { errorCode, errorMessage, PeaksError } from "@peaks/runtime-fs";
import type { Watcher } from "./overview/watch.js";
import { watchProject } from "./overview/watch.js";
import type { Site } from "./respond.js";
import { respond } from "./respond.js";

export interface BoardOptions {
  /** The folder that holds the built page. */
  assets: string;
  /** 0 takes any free port. */
  port?: number;
}

export interface Board {
  url: string;
  port: number;
  close(): Promise<void>;
}

/** A fixed first choice lets an open page find a restarted board. */
const PORTS = Array.from({ length: 20 }, (_, index) => 4870 + index);

/** Listens on the first of these ports that is free, and gives its number. */
async function listen(server: Server, ports: readonly number[]): Promise<number> {
  for (const port of ports) {
    try {
      await once(server.listen(port, "127.0.0.1"), "listening");
      const address = server.address();
      return address instanceof Object ? address.port : port;
    } catch (error) {
      if (errorCode(error) === "EADDRINUSE") continue;
      throw new PeaksError(
        "LISTEN_FAILED",
        `Cannot listen on port ${port}: ${errorMessage(error)}`,
      );
    }
  }
  throw new PeaksError("PORT_IN_USE", `Port ${ports[0]} is in use.`, {
    nextActions: ["peaks board --port 0"],
  });
}

/** Serves a project's board on 127.0.0.1. It resolves once it is listening. */
export async function startBoard(
  ctx: Context,
  { assets, port: asked }: BoardOptions,
): Promise<Board> {
  if (asked !== undefined && asked > 65_535)
    throw new PeaksError("USAGE", "A port is a number from 0 to 65535.");
  const site: Site = { ctx, assets, listeners: new Set() };
  const announce = (): void => {
    for (const listener of site.listeners) listener.write("data: changed\n\n");
  };
  let watcher: Watcher | undefined;
  const server = createServer(async (request, response) => {
    await respond(site, request, response);
    // Walking a large project takes a while, so the first page gets its answer before that begins.
    if (server.listening && request.url?.startsWith("/api/"))
      watcher ??= watchProject(ctx, announce);
  });
  const port = await listen(server, asked === undefined ? [...PORTS, 0] : [asked]);
  return {
    url: `http://127.0.0.1:${port}/`,
    port,
    async close() {
      server.close().closeAllConnections();
      await watcher?.close();
    },
  };
}
