import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { join } from "node:path";
import { type Context, errorCode, errorMessage, PeaksError } from "@peaks/runtime-fs";
import { action, redactedJson } from "@peaks/text";
import { type Watcher, watchProject } from "./overview/watch.js";
import { answer } from "./routes.js";
import { newSecret, projectSecret } from "./secret.js";

const files = new Map([
  ["", { name: "index.html", type: "text/html" }],
  ["icon.svg", { name: "icon.svg", type: "image/svg+xml" }],
  ["main.css", { name: "main.css", type: "text/css" }],
  ["main.js", { name: "main.js", type: "text/javascript" }],
  ["layout-worker.js", { name: "layout-worker.js", type: "text/javascript" }],
]);

const safeHeaders = {
  "content-security-policy":
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "x-dns-prefetch-control": "off",
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
};

const statuses: Record<string, number> = {
  USAGE: 400,
  INVALID_ID: 400,
  WRONG_HOST: 403,
  SECRET_REQUIRED: 403,
  OUTSIDE_CHANGE: 403,
  OUTSIDE_WORKFLOW: 403,
  READ_ONLY_BOARD: 405,
};

function begin(response: ServerResponse, status: number, type: string): ServerResponse {
  return response.writeHead(status, { ...safeHeaders, "content-type": `${type}; charset=utf-8` });
}

/**
 * Allows only reads, at the board's own address, and gives what is asked for after the secret. The
 * host check stops DNS rebinding. The secret is in the path, as a cookie would go to every port.
 */
function admit({ headers, method, socket, url = "" }: IncomingMessage, secret: string) {
  const host = /^(?:127\.0\.0\.1|localhost)(?::(\d+))?$/i.exec(headers.host ?? "");
  if (!host || Number(host[1] ?? 80) !== socket.localPort)
    throw new PeaksError("WRONG_HOST", "The board answers only to its own address.");
  const [, given = "", path, query] = /^\/([\da-f]{32})(?:\/([^?]*))?(\?.*)?$/.exec(url) ?? [];
  if (!given || !timingSafeEqual(Buffer.from(given), Buffer.from(secret)))
    throw new PeaksError("SECRET_REQUIRED", "Open the whole address that `peaks board` printed.");
  if (method !== "GET" && method !== "HEAD")
    throw new PeaksError("READ_ONLY_BOARD", "The board changes nothing.");
  return { path, query: new URLSearchParams(query) };
}

function refuse(response: ServerResponse, error: unknown): void {
  const code = error instanceof PeaksError ? error.code : "INTERNAL_ERROR";
  const status = statuses[code] ?? (code.endsWith("_NOT_FOUND") ? 404 : 500);
  const body = redactedJson({ code, message: errorMessage(error) });
  begin(response, status, "application/json").end(body);
}

export interface BoardOptions {
  /** The folder that holds the built page. */
  assets: string;
  /** 0 takes any free port. */
  port?: number;
}

export interface Board {
  /** It carries the secret. */
  url: string;
  port: number;
  warnings: string[];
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
      const message = `Cannot listen on port ${port}: ${errorMessage(error)}`;
      throw new PeaksError("LISTEN_FAILED", message);
    }
  }
  throw new PeaksError("PORT_IN_USE", `Port ${ports[0]} is in use.`, {
    nextActions: [action("peaks board", "--port", "0")],
  });
}

/** A page that hears nothing for a few of these knows that the server is suspended. */
const HEARTBEAT_MS = 2000;

/** Serves a project's board on 127.0.0.1. It resolves once it is listening. */
export async function startBoard(ctx: Context, options: BoardOptions): Promise<Board> {
  const { assets, port: asked } = options;
  if (asked !== undefined && asked > 65_535)
    throw new PeaksError("USAGE", "A port is a number from 0 to 65535.");
  const warnings: string[] = [];
  const secret = await projectSecret(ctx.root).catch((error) => {
    warnings.push(`${errorMessage(error)} The address will differ after a restart.`);
    return newSecret();
  });
  /** The pages that are waiting for word of a change. */
  const listeners = new Set<ServerResponse>();
  const tell = (news: "changed" | "alive"): void => {
    for (const listener of listeners) listener.write(`data: ${news}\n\n`);
  };
  let watcher: Watcher | undefined;
  const respond = async (request: IncomingMessage, response: ServerResponse): Promise<unknown> => {
    const { path, query } = admit(request, secret);
    // The page's links are relative, so its address must end in a slash.
    if (path === undefined)
      return response.writeHead(307, { ...safeHeaders, location: `/${secret}/` }).end();
    if (path === "events") {
      begin(response, 200, "text/event-stream").write(": listening\n\n");
      return listeners.add(response.on("close", () => listeners.delete(response)));
    }
    const file = files.get(path);
    const body = file ? readFileSync(join(assets, file.name)) : await answer(ctx, path, query);
    // Walking a large project takes a while, so the first page gets its answer before that begins.
    return begin(response, 200, file?.type ?? "application/json").end(body, () => {
      if (!file && server.listening) watcher ??= watchProject(ctx, () => tell("changed"));
    });
  };
  const server = createServer((request, response) =>
    respond(request, response).catch((error) => refuse(response, error)),
  );
  const port = await listen(server, asked === undefined ? [...PORTS, 0] : [asked]);
  const heartbeat = setInterval(tell, HEARTBEAT_MS, "alive");
  return {
    url: `http://127.0.0.1:${port}/${secret}/`,
    port,
    warnings,
    async close() {
      clearInterval(heartbeat);
      server.close().closeAllConnections();
      await watcher?.close();
    },
  };
}
