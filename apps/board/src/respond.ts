import { readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import type { Context } from "@peaks/runtime-fs";
import { errorMessage, PeaksError } from "@peaks/runtime-fs";
import { answer } from "./api.js";

export interface Site {
  ctx: Context;
  /** The folder that `build.mjs` wrote. */
  assets: string;
  /** The pages that are waiting for word of a change. */
  listeners: Set<ServerResponse>;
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

function statusOf(code: string): number {
  return statuses[code] ?? (code.endsWith("_NOT_FOUND") ? 404 : 500);
}

function begin(response: ServerResponse, status: number, type: string): ServerResponse {
  return response.writeHead(status, { ...safeHeaders, "content-type": `${type}; charset=utf-8` });
}

/** A site whose name resolves to this machine sends its own name as the host, and gets nothing. */
function admit({ headers, method, socket, url = "" }: IncomingMessage): URL {
  const host = /^(?:127\.0\.0\.1|localhost)(?::(\d+))?$/i.exec(headers.host ?? "");
  if (!host || Number(host[1] ?? 80) !== socket.localPort)
    throw new PeaksError("WRONG_HOST", "The board answers only to its own address.");
  if (method !== "GET" && method !== "HEAD")
    throw new PeaksError("READ_ONLY_BOARD", "The board changes nothing.");
  if (!url.startsWith("/")) throw new PeaksError("USAGE", "Ask for a path.");
  return new URL(`http://127.0.0.1${url}`);
}

function listen({ listeners }: Site, response: ServerResponse): void {
  begin(response, 200, "text/event-stream").write(": listening\n\n");
  listeners.add(response);
  response.on("close", () => listeners.delete(response));
}

export async function respond(
  site: Site,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    const url = admit(request);
    if (url.pathname === "/events") return listen(site, response);
    const file = files.get(url.pathname);
    const body = file
      ? readFileSync(join(site.assets, file.name))
      : JSON.stringify(await answer(site.ctx, url));
    begin(response, 200, file?.type ?? "application/json").end(body);
  } catch (error) {
    const code = error instanceof PeaksError ? error.code : "INTERNAL_ERROR";
    const body = JSON.stringify({ code, message: errorMessage(error) });
    begin(response, statusOf(code), "application/json").end(body);
  }
}
