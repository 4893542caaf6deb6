import { join, resolve } from "node:path";
import { askGit } from "@peaks/git";
import {
  attempt,
  type Context,
  errorMessage,
  findWorkTree,
  PeaksError,
  relativePath,
} from "@peaks/runtime-fs";
import { type FSWatcher, watch } from "chokidar";
import { checkouts } from "./places.js";
import { checkoutScope, gitScope, type Scope } from "./watch-scope.js";

export interface Watcher {
  /** The folders being watched, as absolute paths. */
  folders(): string[];
  close(): Promise<void>;
}

/** A command writes several files. This lets it finish, and bounds how often anyone reads. */
const SETTLE_MS = 150;

/**
 * Calls `onChange` soon after anything that the overview shows may have changed, in any checkout.
 * It also calls it once watching has begun, for whatever happened until then.
 */
export function watchProject(ctx: Context, onChange: () => void): Watcher {
  const watchers = new Map<string, FSWatcher>();
  const common = findWorkTree(ctx.root) && askGit(ctx, ["rev-parse", "--git-common-dir"]);
  const gitFolder = common && resolve(ctx.root, common);
  let pending: NodeJS.Timeout | undefined;
  let warned = false;

  const changed = (): void => {
    pending ??= setTimeout(() => {
      pending = undefined;
      follow();
      onChange();
    }, SETTLE_MS);
  };
  const warn = (error: unknown): void => {
    if (!warned) ctx.progress?.(`Some changes may not show: ${errorMessage(error)}`);
    warned = true;
  };

  function watchFolder(top: string, skips: Scope): FSWatcher {
    let ready = false;
    // A folder's watch reports on the files in it, so they need none of their own.
    const watcher = watch(top, {
      ignored: (path, stats) =>
        stats !== undefined && (!stats.isDirectory() || skips(relativePath(top, path), !ready)),
      ignoreInitial: true,
      followSymlinks: false,
    });
    return watcher
      .on("raw", (_event, name, details) => {
        const folder = details instanceof Object && "watchedPath" in details && details.watchedPath;
        const path = relativePath(top, join(String(folder || top), name ?? "."));
        if (!pending && !skips(path, false)) changed();
      })
      .on("addDir", changed)
      .on("error", warn)
      .on("ready", () => {
        ready = true;
        changed();
      });
  }

  /** Keeps a watcher on each checkout as worktrees come and go. */
  function follow(): void {
    const problem = attempt(() => {
      const roots = checkouts(ctx.root);
      for (const root of roots.filter((one) => !watchers.has(one)))
        watchers.set(root, watchFolder(root, checkoutScope({ root, env: ctx.env })));
      for (const [root, watcher] of watchers) {
        if (root === gitFolder || roots.includes(root)) continue;
        watchers.delete(root);
        watcher.close().catch(warn);
      }
    });
    if (problem instanceof PeaksError) warn(problem);
  }

  if (gitFolder) watchers.set(gitFolder, watchFolder(gitFolder, gitScope));
  follow();
  return {
    folders: () => [...watchers.values()].flatMap((watcher) => Object.keys(watcher.getWatched())),
    async close() {
      await Promise.all([...watchers.values()].map((watcher) => watcher.close()));
      clearTimeout(pending);
    },
  };
}
