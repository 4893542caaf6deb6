import { join } from "node:path";
import {
  attempt,
  type Context,
  commonGitFolder,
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

  /** Keeps a watcher on git's folder, and on each checkout as worktrees come and go. */
  function follow(): void {
    const problem = attempt(() => {
      const { env } = ctx;
      const gitFolder = commonGitFolder(findWorkTree(ctx.root) ?? ctx.root);
      const tops = [...checkouts(ctx.root), ...(gitFolder ? [gitFolder] : [])];
      // After `git init`, the code matters too, so every scope is worked out afresh.
      const newRepository = gitFolder !== undefined && !watchers.has(gitFolder);
      for (const [top, watcher] of watchers) {
        if (tops.includes(top) && !newRepository) continue;
        watchers.delete(top);
        watcher.close().catch(warn);
      }
      for (const root of tops.filter((top) => !watchers.has(top)))
        watchers.set(
          root,
          watchFolder(root, root === gitFolder ? gitScope : checkoutScope({ root, env })),
        );
    });
    if (problem instanceof PeaksError) warn(problem);
  }

  follow();
  return {
    folders: () => [...watchers.values()].flatMap((watcher) => Object.keys(watcher.getWatched())),
    async close() {
      await Promise.all([...watchers.values()].map((watcher) => watcher.close()));
      clearTimeout(pending);
    },
  };
}
