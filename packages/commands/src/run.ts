import { resolve } from "node:path";
import {
  createContext,
  errorMessage,
  findRoot,
  PeaksError,
  relativePath,
  relocatePaths,
} from "@peaks/runtime-fs";
import { Action } from "@peaks/text";
import type { Link } from "@peaks/workflow";
import type { Command } from "./command.js";
import type { CliContext, Reply } from "./handler.js";
import { problemLines } from "./text.js";

/** The features that take part in a request. It is what `@peaks/workflow` takes as `ctx.links`. */
export async function loadLinks(): Promise<readonly Link[]> {
  return (await import("./links/all.js")).links;
}

/** Turns anything that was thrown into the reply of a failed command. */
export function failed(error: unknown): Reply {
  const { code, message, data, warnings, nextActions } =
    error instanceof PeaksError ? error : new PeaksError("INTERNAL_ERROR", errorMessage(error));
  const problems = "problems" in data && Array.isArray(data.problems) ? data.problems : [];
  const text = (): string[] => problemLines(problems);
  return { failure: { code, message }, data, warnings, nextActions, text };
}

/**
 * Aims the `peaks` actions of a reply at a project, so that they run from outside it. One that has
 * the argument `except` is left as it is.
 */
function pinProject(reply: Reply, root: string, except?: string): void {
  const pin = (next: Action): Action =>
    next.command.startsWith("peaks") && !next.args.some((arg) => arg === except)
      ? next.with("--project", root)
      : next;
  const visit = (holder: unknown): void => {
    if (!(holder instanceof Object)) return;
    for (const [key, value] of Object.entries(holder)) {
      if (value instanceof Action) Object.assign(holder, { [key]: pin(value) });
      else visit(value);
    }
  };
  visit(reply);
}

/** Runs a command at `root`. If its request is in another checkout, it runs again there. */
async function followRequest(root: string, runAt: (root: string) => Promise<Reply>) {
  const first = await runAt(root);
  const { data, failure } = first;
  const isElsewhere = failure?.code === "REQUEST_ELSEWHERE";
  if (!(isElsewhere && "project" in data && "requestId" in data)) return first;
  const [project, requestId] = [String(data.project), String(data.requestId)];
  const reply = await runAt(project);
  const worktree = relativePath(root, project);
  relocatePaths(reply.data, worktree);
  // A command that names the request finds its checkout again by itself.
  pinProject(reply, project, requestId);
  Object.assign(reply.data, { worktree });
  return { ...reply, text: () => [...reply.text(), `The code of ${requestId} is in ${worktree}.`] };
}

/** Runs a command's handler in the project that the arguments name, else in the current one. */
export async function runCommand(
  command: Command,
  args: Record<string, unknown>,
  world: Omit<CliContext, "root" | "now" | "links">,
): Promise<Reply> {
  const { cwd, env } = world;
  const project = resolve(cwd, String(args.project ?? "."));
  const pinned = (reply: Reply): Reply => {
    if (isOutside) pinProject(reply, ctx.root);
    return reply;
  };
  const redraw = (reply: Reply): void => world.redraw(pinned(reply));
  const ctx = { ...world, ...createContext({ project, env }), redraw, links: loadLinks };
  // Asked first, as a landing may remove the worktree that it is run from.
  const isOutside = project !== cwd && findRoot(cwd) !== ctx.root;
  const runAt = (root: string): Promise<Reply> =>
    command
      .load()
      .then((handler) => handler({ ...ctx, root }, args))
      .catch(failed);
  return pinned(await followRequest(ctx.root, runAt));
}
