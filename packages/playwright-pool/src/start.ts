import { resolve } from "node:path";
import type { Context, Report } from "@peaks/runtime-fs";
import { PeaksError, relativePath, withLock } from "@peaks/runtime-fs";
import { commandLine } from "@peaks/text";
import type { Seat } from "./launch.js";
import { launch } from "./launch.js";
import { stopCommand, terminalId } from "./pool.js";
import type { Browser } from "./programs.js";
import { chooseBrowser, findLauncher, PINNED_SERVER } from "./programs.js";
import type { Server, ServerRecord } from "./records.js";
import { profileFolder, recordPath, runningServer, withUrl } from "./records.js";

const FIRST_PORT = 8931;
const LAST_PORT = 8949;

/** The ports to try, in order. A first port beyond the usual range is the only one. */
function portRange(first: number = FIRST_PORT): number[] {
  if (!Number.isInteger(first) || first < 1 || first > 65_535) {
    throw new PeaksError("USAGE", `--port is a number from 1 to 65535, not ${first}.`);
  }
  return Array.from({ length: Math.max(1, LAST_PORT - first + 1) }, (_, index) => first + index);
}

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
    nextActions: [
      commandLine("peaks", "playwright", "start", "--reuse", `--terminal=${id}`),
      stopCommand(id),
    ],
  });
}

function storedPath(root: string, path: string): string {
  const inside = relativePath(root, path);
  return inside.split("/")[0] === ".." ? resolve(root, path) : inside;
}

async function startOnFreePort(
  ctx: Context,
  ports: number[],
  options: StartOptions,
  nameFor: (port: number) => string,
): Promise<Report<Started>> {
  const { root } = ctx;
  const { browser = "chromium", userDataDir } = options;
  const { args, warnings } = chooseBrowser(ctx, browser, options.executablePath);
  const found = findLauncher(ctx);
  const launcher = { ...found, args: [...found.args, ...args] };
  if (launcher.downloads) ctx.progress?.(`Starting ${PINNED_SERVER} through npx`);
  for (const port of ports) {
    const seat: Seat = {
      terminalId: nameFor(port),
      port,
      browser,
      userDataDir: storedPath(root, userDataDir ?? profileFolder(nameFor(port))),
      startedAt: ctx.now().toISOString(),
    };
    const record = await launch(ctx, launcher, seat);
    if (record) return { data: describe(record, false), warnings };
  }
  const range =
    ports.length > 1 ? `Ports ${ports[0]} to ${ports.at(-1)} are` : `Port ${ports[0]} is`;
  const message = `${range} in use. Stop a server, or give another --port.`;
  throw new PeaksError("PORT_EXHAUSTED", message, { nextActions: ["peaks playwright ls"] });
}

/** Starts this terminal's server, and returns once it is listening. */
export async function startServer(
  ctx: Context,
  options: StartOptions = {},
): Promise<Report<Started>> {
  const { root } = ctx;
  const ports = portRange(options.port);
  const id = terminalId(ctx.env, options.terminal);
  return withLock(root, recordPath(id), () => {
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
    return startOnFreePort(ctx, ports, options, (port) => (second ? `${id}-${port}` : id));
  });
}
