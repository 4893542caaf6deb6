import { join } from "node:path";
import { exists, gitFolder } from "@peaks/runtime-fs";
import { statOf } from "../file-names.js";
import { git, type Repo, requireWorkTree } from "../run.js";
import { manifestsIn } from "../search.js";
import { type GitStatus, readStatus } from "../status.js";
import { isByproduct, readByproducts } from "./byproducts.js";
import { fromTop, insideSubmodules } from "./commits.js";
import { isExcluded } from "./exclusions.js";
import { byPath, compose, type FileChange, SUBMODULE, type Version } from "./file-change.js";
import { openStore, type Store } from "./store.js";
import { openTreeCache, type TreeCache } from "./tree-cache.js";
import { versionReader } from "./versions.js";

/** The working tree at one moment. Each file is read at most once, and only if it is asked about. */
export interface Tree {
  repo: Repo;
  /** Of the root. */
  status: GitStatus;
  cache: TreeCache;
  store: Store;
  /** The files and folders (ending in `/`) that an ignore rule matches. */
  ignored: string[];
  /** The skip-worktree files that are not on disk, which git takes for unchanged. */
  absent: string[];
  /** Whether the repository has a `.gitattributes` file anywhere. */
  hasAttributes: boolean;
  /** The merge, rebase or the like that git is in the middle of. */
  unfinished?: string;
  /** The files under the root that can make a folder a project. Some may have been deleted. */
  manifests(): string[];
  /** These files' versions on disk. `after` is the version to take a mode from where git ignores modes. */
  read(files: readonly FileChange[]): Map<string, Version>;
  /** What differs from HEAD in the whole repository, leaving out what is not code. */
  uncommitted(options?: UncommittedOptions): FileChange[];
}

export interface UncommittedOptions {
  /**
   * Committed files to read although git takes them for unchanged. Git compares change times by
   * the second, so it can miss an edit that puts the modification time back.
   */
  distrust?: readonly FileChange[];
  /** Says of an untracked file that its content does not matter, so that it need not be read. */
  skim?(path: string): boolean;
}

/** Stands for the version of a file that `skim` spared. */
const UNREAD = "100644 unread";

/**
 * Gives a test for whether the working tree has one of these changes. The answer is `undefined`
 * where the same lines have been changed in another way.
 */
export function presenceIn(
  tree: Tree,
  changes: readonly FileChange[],
): (change: FileChange) => boolean | undefined {
  const onDisk = tree.read(changes);
  return (change) => {
    const version = onDisk.get(change.path) ?? null;
    const withIt = tree.store.replay(change, version);
    return withIt === undefined ? undefined : withIt === version;
  };
}

const ATTRIBUTES = ".gitattributes";

/** Those that peaks keeps in its own folders only say how its files merge. */
const mayConvertCode = /(?<!\.peaks\/(memory\/)?|\.work\/[^/\0]+\/)\.gitattributes(\0|$)/;
const operations = {
  MERGE_HEAD: "merge",
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

/**
 * What the index says beyond `git status`: each file that git was told not to look at, as
 * `git ls-files -v --stage` lists it, each manifest after a tag and a space, and the word
 * `.gitattributes` if it has such a file.
 */
function indexNotes(repo: Repo, top: string, cache: TreeCache): string {
  const index = statOf(gitFolder(top) ?? top, "index");
  const cached = index && cache.get("/index.2", index);
  if (!index || cached !== undefined) return cached ?? "";
  const list = (...flags: string[]): string =>
    git(repo, ["ls-files", "-v", "-z", ...flags], { cwd: top });
  const [names, unwatched] = [list(), /(?<=^|\0)[a-zS] [^\0]+/g];
  // Nearly always there are none, and the list without ids is several times shorter.
  const found = (names.match(unwatched) && list("--stage").match(unwatched)) ?? [];
  const notes = [
    ...found,
    ...manifestsIn(names),
    names.includes(ATTRIBUTES) && mayConvertCode.test(names) ? ATTRIBUTES : "",
  ].join("\0");
  cache.set("/index.2", index, notes);
  return notes;
}

/** What differs in a repository inside this one. A folder that is another worktree has nothing. */
function nestedChanges(repo: Repo, path: string, committed: Version): FileChange[] {
  const inner = { root: join(repo.root, path), env: repo.env };
  if (committed === null && !statOf(inner.root, ".git")?.isDirectory()) return [];
  const tree = readTree(inner);
  const moved = { path, before: committed, after: `${SUBMODULE} ${tree.status.head}` };
  return compose(
    insideSubmodules(repo, compose([moved])),
    tree.uncommitted().map((file) => ({ ...file, path: `${path}/${file.path}` })),
  );
}

/** Looks at the working tree. Nothing is written, in `.git` either. */
export function readTree(repo: Repo, cache: TreeCache = openTreeCache(repo.root)): Tree {
  const { root } = repo;
  const top = requireWorkTree(repo);
  const toRoot = fromTop(repo);
  const { entries, ignored, ...position } = readStatus(repo, top, { ignored: true });
  const readVersions = versionReader(repo, cache);

  /** The paths that may differ from HEAD, each with HEAD's version. */
  const suspects = new Map<string, Version>();
  for (const entry of entries) {
    const path = toRoot(entry.path).replace(/\/$/, "");
    // A file taken out of the index is listed twice: as deleted, and as untracked.
    suspects.set(path, entry.committed ?? suspects.get(path) ?? null);
  }
  const absent: string[] = [];
  const notes = indexNotes(repo, top, cache);
  const unwatched = notes.matchAll(/(\w) (\d+ \w+) \d\t([^\0]+)/g);
  for (const [, flag = "", version = "", listed = ""] of unwatched) {
    const path = toRoot(listed);
    // A sparse checkout leaves files out without deleting them.
    if (/s/i.test(flag) && !statOf(root, path)) absent.push(path);
    else if (!suspects.has(path)) suspects.set(path, version);
  }
  for (const [path, committed] of suspects)
    if (isExcluded(path, committed !== null)) suspects.delete(path);
  const repositories = [...suspects].filter(([path]) => statOf(root, `${path}/.git`));
  const nested = repositories.flatMap(([path, committed]) => nestedChanges(repo, path, committed));
  for (const [path] of repositories) suspects.delete(path);

  const conflicted = entries.some(({ code }) => /U|AA|DD/.test(code));
  const operation = Object.entries(operations).find(([name]) =>
    exists(gitFolder(top) ?? top, name),
  );
  const byproducts = readByproducts(repo.home ?? root);
  return {
    repo,
    cache,
    absent,
    store: openStore(repo),
    status: {
      ...position,
      entries: entries.filter(({ path }) => !toRoot(path).startsWith("../")),
      ignored: [],
    },
    hasAttributes: [notes, ...ignored, ...suspects.keys()].some(
      (text) => text.endsWith(ATTRIBUTES) && mayConvertCode.test(text),
    ),
    ignored: ignored.map(toRoot),
    unfinished: operation?.[1] ?? (conflicted ? "conflict" : undefined),
    manifests: () =>
      [
        ...manifestsIn(notes).flatMap((note) => (note.includes("\t") ? [] : toRoot(note.slice(2)))),
        ...manifestsIn(`${[...suspects.keys()].join("\0")}\0`),
      ].filter((path) => !path.startsWith("../")),
    read: (files) => readVersions(new Map(files.map(({ path, after }) => [path, after]))),
    uncommitted({ distrust = [], skim } = {}) {
      const inner = byPath(nested);
      const doubted = distrust.filter(
        ({ path }) => !inner.has(path) && statOf(root, path)?.isFile(),
      );
      const all = [
        ...new Map([...doubted.map(({ path, after }) => [path, after] as const), ...suspects]),
      ];
      const spared = ([path, committed]: [string, Version]): boolean =>
        committed === null &&
        !byproducts.has(path) &&
        skim?.(path) === true &&
        !!statOf(root, path);
      const versions = readVersions(new Map(all.filter((file) => !spared(file))));
      const files = all.map(([path, before]) => ({
        path,
        before,
        after: versions.has(path) ? (versions.get(path) ?? null) : UNREAD,
      }));
      return compose(files, nested).filter((file) => !isByproduct(file, byproducts));
    },
  };
}
