import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { join } from "node:path";
import { type Context, errorCode, errorMessage, PeaksError } from "@peaks/runtime-fs";
import { action, redact } from "@peaks/text";
import { readDocument, readNote, searchNotes } from "./overview/document.js";
import { readOverview } from "./overview/overview.js";
import { readRequestDetail } from "./overview/request-detail.js";
import { type Watcher, watchProject } from "./overview/watch.js";

function required(query: URLSearchParams, name: string): string {
  const value = query.get(name);
  if (!value || value.includes("\0")) throw new PeaksError("USAGE", `Give a valid ${name}.`);
  return value;
}

/** What the page may ask, each under `/api/`. None of them writes. */
const routes = {
  overview: (ctx) => readOverview(ctx),
  request: (ctx, query) =>
    readRequestDetail(ctx, {
      requestId: required(query, "requestId"),
      sessionId: required(query, "sessionId"),
      worktree: query.get("worktree") || undefined,
    }),
  document: (ctx, query) => readDocument(ctx, required(query, "path")),
  search: (ctx, query) => searchNotes(ctx, required(query, "query")),
  note: (ctx, query) => readNote(ctx, required(query, "name")),
} satisfies Record<string, (ctx: Context, query: URLSearchParams) => object>;

/** The answer to each question. */
export type Api = { [Name in keyof typeof routes]: Awaited<ReturnType<(typeof routes)[Name]>> };

async function answer(ctx: Context, { pathname, searchParams }: URL): Promise<object> {
  const route = Object.entries(routes).find(([name]) => pathname === `/api/${name}`)?.[1];
  if (!route) throw new PeaksError("PAGE_NOT_FOUND", `There is nothing at ${pathname}.`);
  return route(ctx, searchParams);
}

const files = new Map([
  ["/", { name: "index.html", type: "text/html" }],
  ["/icon.svg", { name: "icon.svg", type: "image/svg+xml" }],
  ["/main.css", { name: "main.css", type: "text/css" }],
  ["/main.js", { name: "main.js", type: "text/javascript" }],
  ["/layout-worker.js", { name: "layout-worker.js", type: "text/javascript" }],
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
  OUTSIDE_WORKFLOW: 403,
  READ_ONLY_BOARD: 405,
};

function begin(response: ServerResponse, status: number, type: string): ServerResponse {
  return response.writeHead(status, { ...safeHeaders, "content-type": `${type}; charset=utf-8` });
}

/** Allows only reads, at the board's own address. The host check stops DNS rebinding. */
function admit({ headers, method, socket, url = "" }: IncomingMessage): URL {
  const host = /^(?:127\.0\.0\.1|localhost)(?::(\d+))?$/i.exec(headers.host ?? "");
  if (!host || Number(host[1] ?? 80) !== socket.localPort)
    throw new PeaksError("WRONG_HOST", "The board answers only to its own address.");
  if (method !== "GET" && method !== "HEAD")
    throw new PeaksError("READ_ONLY_BOARD", "The board changes nothing.");
  if (!url.startsWith("/")) throw new PeaksError("USAGE", "Ask for a path.");
  return new URL(`http://127.0.0.1${url}`);
}

function refuse(response: ServerResponse, error: unknown): void {
  const code = error instanceof PeaksError ? error.code : "INTERNAL_ERROR";
  const status = statuses[code] ?? (code.endsWith("_NOT_FOUND") ? 404 : 500);
  const body = JSON.stringify({ code, message: errorMessage(error) });
  begin(response, status, "application/json").end(body);
}

const withoutSecrets = (_: string, value: unknown): unknown =>
  typeof value === "string" ? redact(value) : value;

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
      const message = `Cannot listen on port ${port}: ${errorMessage(error)}`;
      throw new PeaksError("LISTEN_FAILED", message);
    }
  }
  throw new PeaksError("PORT_IN_USE", `Port ${ports[0]} is in use.`, {
    nextActions: [action("peaks board", "--port", "0")],
  });
}

/** Serves a project's board on 127.0.0.1. It resolves once it is listening. */
export async function startBoard(ctx: Context, options: BoardOptions): Promise<Board> {
  const { assets, port: asked } = options;
  if (asked !== undefined && asked > 65_535)
    throw new PeaksError("USAGE", "A port is a number from 0 to 65535.");
  /** The pages that are waiting for word of a change. */
  const listeners = new Set<ServerResponse>();
  const announce = (): void => {
    for (const listener of listeners) listener.write("data: changed\n\n");
  };
  const respond = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const url = admit(request);
    const file = files.get(url.pathname);
    if (url.pathname === "/events") {
      begin(response, 200, "text/event-stream").write(": listening\n\n");
      listeners.add(response.on("close", () => listeners.delete(response)));
      return;
    }
    const body = file
      ? readFileSync(join(assets, file.name))
      : JSON.stringify(await answer(ctx, url), withoutSecrets);
    begin(response, 200, file?.type ?? "application/json").end(body);
  };
  let watcher: Watcher | undefined;
  const server = createServer(async (request, response) => {
    await respond(request, response).catch((error) => refuse(response, error));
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
