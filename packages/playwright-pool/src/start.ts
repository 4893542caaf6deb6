import { resolve } from "node:path";
import { type Context, PeaksError, type Report, relativePath, withLock } from "@peaks/runtime-fs";
import { action } from "@peaks/text";
import { launch, type Seat } from "./launch.js";
import type { Server, ServerRecord } from "./pool.js";
import { paths, runningServer, stopCommand, terminalId, withUrl } from "./pool.js";
import { type Browser, chooseBrowser, findLauncher, PINNED_SERVER } from "./programs.js";
import { isIsolated } from "./settings.js";

const FIRST_PORT = 8931;
const LAST_PORT = 8949;

export interface StartOptions {
  /** The first port to try. */
  port?: number;
  browser?: Browser;
  userDataDir?: string;
  executablePath?: string;
  /** Gives back this terminal's running server instead of refusing. */
  reuse?: boolean;
  terminal?: string;
}

export interface Started extends Server {
  reused: boolean;
  /** Ready for an MCP client's settings. */
  mcpServers: { playwright: { type: "http"; url: string } };
}

function describe(record: ServerRecord, reused: boolean): Started {
  const server = withUrl(record);
  return { ...server, reused, mcpServers: { playwright: { type: "http", url: server.url } } };
}

function conflict(record: ServerRecord): PeaksError {
  const { terminalId: id, port } = record;
  return new PeaksError("CONFLICT", `The terminal ${id} already has a server, on port ${port}.`, {
    data: withUrl(record),
    nextActions: [action("peaks playwright start", "--reuse", `--terminal=${id}`), stopCommand(id)],
  });
}

function storedPath(root: string, path: string): string {
  const inside = relativePath(root, path);
  return inside.split("/")[0] === ".." ? resolve(root, path) : inside;
}

async function startOnFreePort(ctx: Context, options: StartOptions, id: string, second: boolean) {
  const { root } = ctx;
  const { browser = "chromium", userDataDir, port: first = FIRST_PORT } = options;
  // A first port beyond the usual range is the only one tried.
  const last = Math.max(first, LAST_PORT);
  const { args, warnings } = chooseBrowser(ctx, browser, options.executablePath);
  const launcher = findLauncher(ctx, args);
  if (launcher.downloads) ctx.progress?.(`Starting ${PINNED_SERVER} through npx`);
  for (let port = first; port <= last; port++) {
    const name = second ? `${id}-${port}` : id;
    const seat: Seat = {
      terminalId: name,
      port,
      browser,
      userDataDir: storedPath(root, userDataDir ?? paths.profile(name)),
      isolated: (!userDataDir && isIsolated(ctx)) || undefined,
      startedAt: ctx.now().toISOString(),
    };
    const record = await launch(ctx, launcher, seat);
    if (record) return { data: describe(record, false), warnings };
  }
  const range = last > first ? `Ports ${first} to ${last} are` : `Port ${first} is`;
  const message = `${range} in use. Stop a server, or give another --port.`;
  throw new PeaksError("PORT_EXHAUSTED", message, { nextActions: [action("peaks playwright ls")] });
}

/** Starts this terminal's server, and returns once it is listening. */
export async function startServer(
  ctx: Context,
  options: StartOptions = {},
): Promise<Report<Started>> {
  const { root } = ctx;
  const { port = FIRST_PORT } = options;
  if (!Number.isInteger(port) || port < 1 || port > 65_535) {
    throw new PeaksError("USAGE", `--port is a number from 1 to 65535, not ${port}.`);
  }
  const id = terminalId(ctx.env, options.terminal);
  return withLock(root, paths.record(id), () => {
    const first = runningServer(root, id);
    // Asking for another port starts a second server, named `<terminal>-<port>`.
    const second = first !== undefined && (options.port ?? first.port) !== first.port;
    const existing = second ? runningServer(root, `${id}-${options.port}`) : first;
    if (existing && !options.reuse) throw conflict(existing);
    if (existing) {
      const differs = (options.browser ?? existing.browser) !== existing.browser;
      const warnings = differs ? [`It runs ${existing.browser}, not ${options.browser}.`] : [];
      return { data: describe(existing, true), warnings };
    }
    return startOnFreePort(ctx, options, id, second);
  });
}
