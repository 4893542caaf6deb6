import { join } from "node:path";
import type { Context } from "@peaks/runtime-fs";
import { attempt, errorMessage, PeaksError, relativePath } from "@peaks/runtime-fs";
import { type FSWatcher, watch } from "chokidar";
import type { Area, Scope } from "./watch-scope.js";
import { areasOf } from "./watch-scope.js";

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
  let waiting: Area[] = [];
  let walking: FSWatcher | undefined;
  let repository: string | undefined;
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
    // A folder's watch reports on the files in it, so they need none of their own.
    const watcher: FSWatcher = watch(top, {
      ignored: (path, stats) =>
        stats !== undefined &&
        (!stats.isDirectory() || skips(relativePath(top, path), watcher === walking)),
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
      .on("error", warn);
  }

  /** Walks one area at a time. Hundreds at once would keep the process from answering anyone. */
  function walkNext(): void {
    const area = waiting.shift();
    walking = undefined;
    const skips = area && attempt(area.scope);
    if (!area || !skips) changed();
    else if (skips instanceof PeaksError) warn(skips);
    else {
      walking = watchFolder(area.top, skips).on("ready", walkNext);
      watchers.set(area.top, walking);
    }
  }

  /** Keeps a watcher on each area, as worktrees and sessions come and go. */
  function follow(): void {
    const found = attempt(() => areasOf(ctx));
    if (found instanceof PeaksError) {
      warn(found);
      return;
    }
    // After `git init`, the code matters too, so every scope is worked out afresh.
    const kept = new Set(found.gitFolder === repository ? found.areas.map(({ top }) => top) : []);
    repository = found.gitFolder;
    for (const [top, watcher] of watchers) {
      if (kept.has(top)) continue;
      if (watcher === walking) walking = undefined;
      watchers.delete(top);
      watcher.close().catch(warn);
    }
    waiting = found.areas.filter(({ top }) => !watchers.has(top));
    if (!walking && waiting.length > 0) walkNext();
  }

  follow();
  return {
    folders: () => [...watchers.values()].flatMap((watcher) => Object.keys(watcher.getWatched())),
    async close() {
      waiting = [];
      clearTimeout(pending);
      await Promise.all([...watchers.values()].map((watcher) => watcher.close()));
    },
  };
}
