import { join } from "node:path";
import { askGit, type Repo } from "@peaks/git";
import {
  attempt,
  type Context,
  commonGitFolder,
  errorMessage,
  findWorkTree,
  layout,
  listFolders,
  PeaksError,
  relativePath,
} from "@peaks/runtime-fs";
import { type FSWatcher, watch } from "chokidar";
import { checkoutRoots } from "./checkout.js";
import { isPrivate, workflowFolders } from "./document.js";

/** Tells whether a path, relative to the folder that is watched, has no bearing on the overview. */
export type Skips = (path: string, known: boolean) => boolean;

/** Work definitions may depend on files in these too. Projects often git-ignore them all. */
const alwaysWatched = new Set([...workflowFolders, ".spec", ".decisions", ".kb"]);

const neverWatched = /(^|\/)(\.git|\.worktrees|node_modules|__pycache__|\.venv)(\/|$)/;

/** Each session has a watcher of its own, so the checkout's watcher skips it. */
const inSession = /^\.peaks\/_runtime\/[^/]+\//;

/**
 * A checkout's workflow folders and the code that git does not ignore. `known` says that a path was
 * there at the start, when one listing answers for nearly all. Git is asked about the others.
 */
function checkoutScope(repo: Repo): Skips {
  const inRepository = findWorkTree(repo.root) !== undefined;
  const listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const suspects = new Set(inRepository ? askGit(repo, listing)?.split(/\/?\0/) : []);
  const ignored = new Set<string>();
  return (path, known) => {
    if (path === "." || (path === ".git" && !inRepository)) return false;
    if (neverWatched.test(path) || isPrivate(path) || inSession.test(path)) return true;
    if (alwaysWatched.has(path.split("/")[0] ?? "")) return false;
    // Without git, no evidence can be outdated by the code.
    if (!inRepository || ignored.has(path)) return true;
    if (known && !suspects.has(path)) return false;
    if (askGit(repo, ["check-ignore", "--quiet", "--", `./${path}`]) === undefined) return false;
    ignored.add(path);
    return true;
  };
}

/** In git's own folder: what a commit, a switch of branch, a new or recovered worktree, and a sync touch. */
const gitPaths = [
  /^(\.|HEAD|packed-refs|refs(\/heads(\/.*)?)?)$/,
  /^worktrees(\/[^/]+(\/HEAD|\/index)?)?$/,
  /^peaks(\/[^/]+(\/sync(\/seen\.json)?)?)?$/,
];
const gitScope: Skips = (path) => !gitPaths.some((pattern) => pattern.test(path));

/** A folder to watch. Its scope is worked out only when watching begins, as that calls git. */
export interface Area {
  top: string;
  scope(): Skips;
}

function sessionAreas(root: string): Area[] {
  return listFolders(root, layout.runtime)
    .map((name) => `${layout.runtime}/${name}`)
    .filter((path) => !isPrivate(path) && !path.endsWith(".lock"))
    .map((path) => ({ top: join(root, path), scope: () => () => false }))
    .reverse();
}

/** What there is to watch, the likeliest to change first. `gitFolder` is among the areas. */
function areasOf({ root, env }: Context): { areas: Area[]; gitFolder?: string } {
  const roots = checkoutRoots(root);
  const gitFolder = commonGitFolder(findWorkTree(root) ?? root);
  const areas = [
    ...(gitFolder ? [{ top: gitFolder, scope: () => gitScope }] : []),
    ...roots.map((top) => ({ top, scope: () => checkoutScope({ root: top, env }) })),
    ...roots.flatMap(sessionAreas),
  ];
  return { areas, gitFolder };
}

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

  function watchFolder(top: string, skips: Skips): FSWatcher {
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
