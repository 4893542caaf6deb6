import { resolve } from "node:path";
import type { CliContext, Command, Reply } from "@peaks/commands";
import { loadLinks, problemLines, table } from "@peaks/commands";
import { createContext, errorMessage, findRoot, PeaksError } from "@peaks/runtime-fs";
import { checkArguments } from "./arguments.js";
import { findCommand } from "./fast-parser.js";
import { print, stdoutIsTerminal } from "./output.js";
import { checkParses, parse } from "./parse.js";
import { pinProject } from "./pin-project.js";
import { render } from "./render.js";

function failed(error: unknown): Reply {
  const known =
    error instanceof PeaksError ? error : new PeaksError("INTERNAL_ERROR", errorMessage(error));
  const { code, message, data, warnings, nextActions } = known;
  const problems = "problems" in data && Array.isArray(data.problems) ? data.problems : [];
  return {
    failure: { code, message },
    data,
    warnings,
    nextActions,
    text: () => problemLines(problems),
  };
}

const CLEAR_SCREEN = "\x1b[H\x1b[2J";

/** Prints a reply. One that comes `again` takes the place of the last on a terminal. */
function show(name: string, reply: Reply, json: boolean, again = false): void {
  const terminal = stdoutIsTerminal();
  const lead = !again || json ? "" : terminal ? CLEAR_SCREEN : "\n";
  print(
    1,
    lead + render(name, reply, { json, terminal, colour: terminal && !process.env.NO_COLOR }),
  );
}

async function runHandler(command: Command, args: Record<string, unknown>): Promise<Reply> {
  const cwd = process.cwd();
  const project = resolve(cwd, String(args.project ?? "."));
  const progress = (line: string): void => print(2, `${line}\n`);
  const pinned = (reply: Reply): Reply => {
    if (project !== cwd && findRoot(cwd) !== ctx.root) pinProject(reply, ctx.root);
    return reply;
  };
  const redraw = (reply: Reply): void =>
    show(command.name, pinned(reply), args.json === true, true);
  const ctx: CliContext = {
    ...createContext({ project, env: process.env }),
    ...{ cwd, progress, redraw, links: loadLinks, assets: __dirname },
    parseCommand: (words, placeholder) => checkParses(table, words, placeholder),
  };
  const runAt = (root: string): Promise<Reply> =>
    command
      .load()
      .then((handler) => handler({ ...ctx, root }, args))
      .catch(failed);
  let reply = await runAt(ctx.root);
  if (reply.failure?.code === "REQUEST_ELSEWHERE") {
    reply = await (await import("./follow-request.js")).followRequest(reply, ctx.root, runAt);
  }
  return pinned(reply);
}

/** Hosts take the status 2 as an order to block, and any other as an error to show on every call. */
function answerHost({ failure, text }: Reply): number {
  if (failure) print(2, `peaks: ${failure.message}\n`);
  else for (const line of text()) print(1, `${line}\n`);
  return 0;
}

/** Runs one command line, prints its result and gives the exit status. */
export async function execute(argv: string[]): Promise<number> {
  let name = findCommand(table, argv)?.name ?? "usage";
  let json = argv.includes("--json") || argv.includes("--json=true");
  let reply: Reply;
  try {
    const parsed = await parse(table, argv);
    if (typeof parsed === "string") {
      reply = { data: { text: parsed }, text: () => parsed.split("\n") };
      if (name === "usage") name = "help";
    } else {
      name = parsed.command.name;
      const args = checkArguments(parsed);
      json = args.json === true;
      reply = await runHandler(parsed.command, args);
    }
  } catch (error) {
    reply = failed(error);
  }
  if (table.some((command) => command.forHost && command.name === name)) return answerHost(reply);
  show(name, reply, json);
  if (!reply.failure) return 0;
  return reply.failure.code === "USAGE" ? 2 : 1;
}
