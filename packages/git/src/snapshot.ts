import { lstatSync, readlinkSync, type Stats } from "node:fs";
import { resolve } from "node:path";
import { findWorkTree, PeaksError, relativePath } from "@peaks/runtime-fs";
import * as v from "valibot";
import { indexHidesNothing } from "./index-file.js";
import type { Repo } from "./run.js";
import { git } from "./run.js";
import type { Status } from "./status.js";
import { readStatus } from "./status.js";

/** A path whose content is not that of the snapshot's commit. */
export interface Uncommitted {
  /** The object id of its content, or `null` if it is gone. */
  id: string | null;
  /** The object id that the commit has, or `null` if it has none. */
  was: string | null;
  /** Its size, times and inode. While these stay the same, so does its id. */
  stamp?: string;
  /** For a submodule or a repository inside this one, its own snapshot. */
  nested?: Snapshot;
}

/** A working tree's content: a commit, and what differs from it. Paths are relative to the root. */
export interface Snapshot {
  commit: string | null;
  files: Record<string, Uncommitted>;
}

const objectId = v.nullable(v.pipe(v.string(), v.regex(/^[\da-f]{40,64}$/)));

export const Snapshot: v.GenericSchema<Snapshot> = v.object({
  commit: objectId,
  files: v.record(
    v.string(),
    v.object({
      id: objectId,
      was: objectId,
      stamp: v.optional(v.string()),
      nested: v.optional(v.lazy(() => Snapshot)),
    }),
  ),
});

export interface SnapshotOptions {
  /** Leaves a path out, unread. */
  skip?(path: string, committed: boolean): boolean;
  /** Paths to read even if git takes them for unchanged. */
  distrust?: readonly string[];
  /** Earlier snapshots, whose ids save reading the files that have not been touched since. */
  known?: readonly Snapshot[];
  /** The root's status, if the caller has it. */
  status?: Status;
}

/** The top of the repository around the root, or `GIT_REQUIRED`. */
export function requireWorkTree({ root }: Repo): string {
  const top = findWorkTree(root);
  if (top) return top;
  throw new PeaksError(
    "GIT_REQUIRED",
    "Proof needs git, and this project is not in a repository.",
    {
      nextActions: ["git init"],
    },
  );
}

function info(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(`${root}/${path}`);
  } catch {
    return undefined;
  }
}

/** The committed ids of files that `git status` may be wrong about, as it was told not to look. */
function unvouched(
  repo: Repo,
  top: string,
  distrust: readonly string[],
): [path: string, id: string][] {
  const listing = indexHidesNothing(top) ? "" : git(repo, ["ls-files", "-v", "-z"]);
  const flagged = listing.matchAll(/(?:^|\0)([a-zS]) ([^\0]+)/g);
  const paths = new Set(distrust);
  for (const [, flag, path = ""] of flagged) {
    // A sparse checkout leaves files out without deleting them.
    if (flag?.toUpperCase() !== "S" || info(repo.root, path)) paths.add(path);
  }
  if (paths.size === 0) return [];
  const staged = git(repo, ["ls-files", "--stage", "-z"]).matchAll(/\d+ (\w+) \d\t([^\0]+)/g);
  return [...staged].flatMap(([, id = "", path = ""]) => (paths.has(path) ? [[path, id]] : []));
}

/** The ids that git would give these files, after its line-ending and other filters. */
function hashFiles(repo: Repo, top: string, paths: string[]): string[] {
  if (paths.length === 0) return [];
  const quoted = paths.map(
    (path) =>
      `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r")}"\n`,
  );
  const args = ["-c", "core.safecrlf=false", "hash-object", "--stdin-paths"];
  return git(repo, args, { cwd: top, input: quoted.join("") }).split("\n");
}

/** A file changed just now gets no stamp, as a second change could fall in the same tick of the clock. */
function stampOf(stats: Stats | undefined): string | undefined {
  if (!stats?.isFile()) return undefined;
  const tick = stats.ctimeMs % 1000 === 0 ? 3000 : 50;
  return Date.now() - stats.ctimeMs > tick
    ? [stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino].join()
    : undefined;
}

/** Reads what the working tree under the root holds. Nothing is written, in `.git` either. */
export function takeSnapshot(repo: Repo, options: SnapshotOptions = {}): Snapshot {
  const top = requireWorkTree(repo);
  const prefix = top === repo.root ? "" : `${relativePath(top, repo.root)}/`;
  const status = options.status ?? readStatus(repo);
  const candidates = new Map<string, string | null>();
  for (const { path, committed } of status.entries) {
    const own = path.slice(prefix.length).replace(/\/$/, "");
    // A file taken out of the index is listed twice: as deleted, and as untracked.
    candidates.set(own, committed?.id ?? candidates.get(own) ?? null);
  }
  const distrust = options.distrust?.filter((path) => !candidates.has(path)) ?? [];
  for (const [path, id] of unvouched(repo, top, distrust)) {
    if (!candidates.has(path)) candidates.set(path, id);
  }

  const found = [...candidates]
    .filter(([path, was]) => !options.skip?.(path, was !== null))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([path, was]) => {
      const stats = info(repo.root, path);
      const stamp = stampOf(stats);
      const records = stamp ? options.known?.map(({ files }) => files[path]) : [];
      return {
        path,
        was,
        stats,
        stamp,
        knownId: records?.find((each) => each?.stamp === stamp)?.id,
      };
    });
  const unread = found.filter(({ stats, knownId }) => stats?.isFile() && !knownId);
  const hashes = hashFiles(
    repo,
    top,
    unread.map(({ path }) => prefix + path),
  ).values();

  const files = found.flatMap(({ path, was, stats, stamp, knownId }): [string, Uncommitted][] => {
    const root = `${repo.root}/${path}`;
    const pointer = stats?.isDirectory() ? info(root, ".git") : undefined;
    // An untracked folder that points to a repository elsewhere is another worktree.
    if (pointer && (was !== null || pointer.isDirectory())) {
      const skip = (inner: string, committed: boolean): boolean =>
        options.skip?.(`${path}/${inner}`, committed) ?? false;
      const nested = takeSnapshot({ root: resolve(root), env: repo.env }, { skip });
      return [[path, { id: nested.commit, was, nested }]];
    }
    const id = stats?.isSymbolicLink()
      ? git(repo, ["hash-object", "--stdin"], { input: readlinkSync(root) }).trim()
      : knownId || (stats?.isFile() && hashes.next().value) || null;
    return id === was ? [] : [[path, { id, was, stamp }]];
  });
  return { commit: status.head, files: Object.fromEntries(files) };
}
