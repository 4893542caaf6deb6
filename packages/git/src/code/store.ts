import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  attempt,
  exists,
  fileInfo,
  layout,
  listFiles,
  makeFolder,
  PeaksError,
  relativePath,
  remove,
  resolveInside,
  withTempFiles,
  writeText,
} from "@peaks/runtime-fs";
import { contentOf, statOf } from "../file-names.js";
import { git, gitBytes, type Repo, requireWorkTree } from "../run.js";
import { listingOf, parseListing } from "./commits.js";
import { type FileChange, idOf, modeOf, type Version } from "./file-change.js";
import { hashFiles, objectId } from "./versions.js";

/** Holds what git may prune or never had: the versions of uncommitted files, and commits' listings. */
const OBJECTS = `${layout.code}/objects`;
const LISTINGS = `${layout.code}/listings`;

const MAX_KEPT_BYTES = 1024 * 1024;
const MAX_LISTINGS = 20;

/** Reads and keeps versions of files, in git or in the project's own store. */
export interface Store {
  repo: Repo;
  /** A version's bytes, if they can still be had. */
  read(path: string, version: string): Buffer | undefined;
  /**
   * The version that results from making a change again on another version of its file, as a
   * rebase would. `undefined` if the two conflict.
   */
  replay(change: FileChange, onto: Version): Version | undefined;
  /** Whether a file is exactly a change and another version of it together, with their conflicting lines one after the other. */
  isBothOf(change: FileChange, onto: string, together: string): boolean;
  /** The lines that a change removes and adds, without their places. `undefined` if it cannot be read. */
  patch(path: string, before: Version, after: Version): string | undefined;
  /** Takes in a file's bytes, to be kept with the next `keep`, and gives their id. */
  learn(content: Buffer, sampleId: string): string;
  /** Keeps these files as they are on disk, and every version that `replay` has made. */
  keep(files: readonly FileChange[]): void;
  /** Puts a version of a plain file in the working tree, through git's filters as a checkout would. */
  write(path: string, version: Version): void;
}

/** A three-way merge of whole values: it succeeds where at most one side has changed. */
function merge<T>(before: T, after: T, onto: T): T | undefined {
  if (onto === before) return after;
  return onto === after || before === after ? onto : undefined;
}

export function openStore(repo: Repo): Store {
  const { root } = repo;
  const made = new Map<string, Buffer>();
  const catFile = (...args: string[]): Buffer => {
    const alternate = exists(root, OBJECTS) ? JSON.stringify(join(root, OBJECTS)) : undefined;
    const env = { GIT_ALTERNATE_OBJECT_DIRECTORIES: alternate };
    return gitBytes(repo, ["cat-file", ...args], { env });
  };
  /** An uncommitted version that has not been kept yet is read from its `path`. */
  const readObject = (id: string, path: string): Buffer | undefined => {
    const onDisk = contentOf(root, path);
    if (onDisk && objectId(onDisk, id) === id) return onDisk;
    const found = made.get(id) ?? attempt(() => catFile("blob", id));
    return found instanceof PeaksError ? undefined : found;
  };
  const learn: Store["learn"] = (content, sampleId) => {
    const id = objectId(content, sampleId);
    made.set(id, content);
    return id;
  };

  const mergeLines = (path: string, ids: string[], ...flags: string[]): string | undefined => {
    const [before, after, onto] = ids.map((id) => readObject(id, path));
    if (!before || !after || !onto) return undefined;
    const merged = withTempFiles({ before, after, onto }, (cwd) =>
      attempt(() =>
        gitBytes(repo, ["merge-file", "-p", ...flags, "onto", "before", "after"], { cwd }),
      ),
    );
    return merged instanceof PeaksError ? undefined : learn(merged, ids[0] ?? "");
  };
  return {
    repo,
    learn,
    read: (path, version) => readObject(idOf(version), path),
    replay({ path, before, after }, onto) {
      const whole = merge(before, after, onto);
      if (whole !== undefined || !before || !after || !onto) return whole;
      const mode = merge(modeOf(before), modeOf(after), modeOf(onto));
      const id =
        merge(idOf(before), idOf(after), idOf(onto)) ??
        mergeLines(path, [before, after, onto].map(idOf));
      return mode && id && `${mode} ${id}`;
    },
    isBothOf({ path, before, after }, onto, together) {
      if (!before || !after || modeOf(together) !== modeOf(after)) return false;
      // With `--diff3`, git does not merge the lines that both sides happen to share, such as a closing bracket.
      const union = (...sides: string[]) =>
        mergeLines(path, [before, ...sides].map(idOf), "--union", "--diff3");
      return union(after, onto) === idOf(together) || union(onto, after) === idOf(together);
    },
    patch(path, ...versions) {
      const [before, after] = versions.map((version) => version && readObject(idOf(version), path));
      if (!before || !after) return undefined;
      const diff = [
        "diff",
        "--no-index",
        "--no-color",
        "--no-ext-diff",
        "--text",
        "-U0",
        "before",
        "after",
      ];
      const text = withTempFiles({ before, after }, (cwd) =>
        gitBytes(repo, diff, { cwd, alsoFine: 1 }),
      );
      const modes = versions.map((version) => modeOf(version ?? ""));
      return `${modes}${text
        .toString("latin1")
        .replace(/^[^@]*/, "")
        .replace(/^@@.*\n/gm, "")}`;
    },
    write(path, version) {
      const isLinked = relativePath(root, resolveInside(root, path)) !== path;
      if (isLinked || (version && !version.startsWith("100")))
        throw new PeaksError("NOT_A_FILE", `${path} is no plain file.`);
      if (!version) return remove(root, path);
      const id = idOf(version);
      const fromTop = relativePath(requireWorkTree(repo), join(root, path));
      writeText(root, path, made.get(id) ?? catFile("--filters", `--path=${fromTop}`, id));
      chmodSync(resolveInside(root, path), modeOf(version) === "100755" ? 0o755 : 0o644);
    },
    keep(files) {
      const small = files.filter(({ path, after }) => {
        const stats = /^100\d+ [\da-f]+$/.test(after ?? "") && statOf(root, path);
        return stats && stats.size <= MAX_KEPT_BYTES;
      });
      if (small.length + made.size === 0) return;
      // Without these copies a review is outdated sooner, and nothing is lost.
      attempt(() => {
        const env = { GIT_OBJECT_DIRECTORY: makeFolder(root, OBJECTS) };
        for (const input of made.values())
          git(repo, ["hash-object", "-w", "--stdin"], { env, input });
        hashFiles(
          repo,
          small.map(({ path }) => path),
          env.GIT_OBJECT_DIRECTORY,
        );
      });
    },
  };
}

export function objectPath(version: string): string {
  return `${OBJECTS}/${idOf(version).slice(0, 2)}/${idOf(version).slice(2)}`;
}

export function listingPath(commit: string): string {
  return `${LISTINGS}/${commit}`;
}

/** Keeps the list of a commit's files, so that a change can be told from it after git has pruned it. */
export function keepListing(repo: Repo, commit: string): void {
  const { root } = repo;
  if (exists(root, listingPath(commit))) return;
  attempt(() => writeText(root, listingPath(commit), listingOf(repo, commit)));
  const age = (name: string): number => -(fileInfo(root, listingPath(name))?.mtimeMs ?? 0);
  const all = listFiles(root, LISTINGS).sort((a, b) => age(a) - age(b));
  for (const name of all.slice(MAX_LISTINGS)) remove(root, listingPath(name));
}

export function keptListing(repo: Repo, commit: string): FileChange[] | undefined {
  const path = listingPath(commit);
  return exists(repo.root, path)
    ? parseListing(repo, readFileSync(join(repo.root, path)))
    : undefined;
}
