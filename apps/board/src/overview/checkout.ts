import { join } from "node:path";
import type { Tree } from "@peaks/git";
import { lookAt } from "@peaks/requests";
import { type Context, otherCheckouts, relativePath } from "@peaks/runtime-fs";
import { listSessions, type Session } from "@peaks/session";
import { type Action, action, once } from "@peaks/text";

/** One checkout of the repository at one moment. Each thing is read when it is first asked for. */
export interface Checkout {
  ctx: Context;
  /** Its path from the board's root, unless it is the board's own. */
  worktree?: string;
  sessions(): Session[];
  tree(): Tree | undefined;
  /** One of its paths as seen from the board's root. */
  seen(path: string): string;
}

/** The project's root in every checkout of its repository, this one first. */
export function checkoutRoots(root: string): string[] {
  return [root, ...otherCheckouts(root)];
}

export function openCheckout(board: Context, root: string): Checkout {
  const ctx = { ...board, root };
  return {
    ctx,
    worktree: root === board.root ? undefined : relativePath(board.root, root),
    sessions: once(() => listSessions(root)),
    tree: once(() => lookAt(ctx)),
    seen: (path) => relativePath(board.root, join(root, path)),
  };
}

/** A command for a worktree, as it has to be run from the board's root. */
export function aimedAt(worktree: string | undefined, command: Action): Action {
  if (!worktree) return command;
  const [program, ...words] = command.command.split(" ");
  return program === "git"
    ? action("git", "-C", worktree, ...words, ...command.args)
    : command.with("--project", worktree);
}
