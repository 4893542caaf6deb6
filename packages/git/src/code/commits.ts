import { join } from "node:path";
import { attempt, exists, relativePath } from "@peaks/runtime-fs";
import { hashText, once } from "@peaks/text";
import { decodeNames } from "../file-names.js";
import { askGit, git, gitBytes, type Repo, requireWorkTree } from "../run.js";
import { isOwnable } from "./exclusions.js";
import { byPath, type FileChange, idOf, invert, SUBMODULE, type Version } from "./file-change.js";

export interface Commit {
  id: string;
  parents: string[];
  /** Its author's date and its subject, which stay the same when it is rebased. */
  print: string;
  /** The ref through which it was found. */
  source: string;
  /** For a merge, only the files that differ from every parent. */
  files: FileChange[];
}

/** The `--format` that gives a commit's `print`. */
export const PRINT = "%at %ae %s";

const RAW = ["--raw", "--no-abbrev", "-z", "--no-renames", "--ignore-submodules=none"];

/** Gives a function that turns a path from the top of the repository into one from the root. */
export function fromTop(repo: Repo): (path: string) => string {
  const folder = relativePath(requireWorkTree(repo), repo.root);
  if (folder === ".") return (path) => path;
  const up = "../".repeat(folder.split("/").length);
  return (path) => (path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : up + path);
}

/** Reads `--raw` records, such as `:100644 100755 <id> <id> M`. A merge's have more columns. */
function parseRaw(output: string, toRoot: (path: string) => string): FileChange[] {
  const records = output.matchAll(/:((?:\d{6} ){2,})((?:[\da-f]+ ){2,})\w+\0([^\0]+)/g);
  return [...records].map(([, modes = "", ids = "", path = ""]) => {
    const version = (column: number): Version => {
      const [mode, id] = [modes, ids].map((columns) => columns.trim().split(" ").at(column));
      return mode === "000000" ? null : `${mode} ${id}`;
    };
    return { path: toRoot(path), before: version(0), after: version(-1) };
  });
}

/** Git's list of every file in a commit, for `parseListing`. */
export function listingOf(repo: Repo, commit: string | null): Buffer {
  return commit ? gitBytes(repo, ["ls-tree", "-r", "-z", "--full-tree", commit]) : Buffer.alloc(0);
}

/** A listing as the change that would add all its files. */
export function parseListing(repo: Repo, listing: Buffer): FileChange[] {
  const toRoot = fromTop(repo);
  return [...decodeNames(listing).matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g)].map((record) => ({
    path: toRoot(record[3] ?? ""),
    before: null,
    after: `${record[1]} ${record[2]}`,
  }));
}

/** What differs between two commits, in the whole repository. `null` is no commit: no files. */
export function diffCommits(repo: Repo, from: string | null, to: string | null): FileChange[] {
  if (from === to) return [];
  if (from && to) return parseRaw(git(repo, ["diff-tree", "-r", ...RAW, from, to]), fromTop(repo));
  const added = parseListing(repo, listingOf(repo, from ?? to));
  return from ? added.map(invert) : added;
}

/** What is staged. */
export function stagedChanges(repo: Repo): FileChange[] {
  return parseRaw(git(repo, ["diff-index", "--cached", ...RAW, "HEAD", "--"]), fromTop(repo));
}

/** Gives a function from a path to its version in a commit. */
export function versionsIn(repo: Repo, commit: string): (path: string) => Version {
  const files = once(() => byPath(diffCommits(repo, null, commit)));
  return (path) => files().get(path)?.after ?? null;
}

/** What a stash holds, untracked files included. */
export function stashedChanges(repo: Repo, stash: string): FileChange[] {
  const show = ["stash", "show", "--include-untracked", "--no-relative", ...RAW, stash];
  return parseRaw(askGit(repo, show) ?? "", fromTop(repo)).filter(({ path }) => isOwnable(path));
}

/** The files that were renamed between two commits, each as its old path and its new one. */
export function renames(repo: Repo, from: string, to: string): string[][] {
  const list = ["diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", from, to];
  const records = git(repo, list).matchAll(/R\d+\0([^\0]+)\0([^\0]+)/g);
  return [...records].map((record) => record.slice(1).map(fromTop(repo)));
}

/** The same changes, with each move of a submodule told as the files that changed inside it. */
export function insideSubmodules(repo: Repo, changes: readonly FileChange[]): FileChange[] {
  return changes.flatMap((change) => {
    const { path, before, after } = change;
    if (!before?.startsWith(SUBMODULE) || !after?.startsWith(SUBMODULE)) return change;
    const inner = { root: join(repo.root, path), env: repo.env };
    const files =
      exists(inner.root, ".git") && attempt(() => diffCommits(inner, idOf(before), idOf(after)));
    return Array.isArray(files)
      ? files.map((file) => ({ ...file, path: `${path}/${file.path}` }))
      : change;
  });
}

/** The commits that these revisions select, parents first. `undefined` if git no longer has one. */
export function readCommits(repo: Repo, revisions: readonly string[]): Commit[] | undefined {
  const format = `--format=%x01%H %P%x00%S%x00${PRINT}`;
  const order = ["--topo-order", "--reverse", "--no-show-signature", "--no-relative"];
  const log = askGit(repo, ["log", ...order, "--root", "-c", ...RAW, format, ...revisions, "--"]);
  const toRoot = fromTop(repo);
  return log
    ?.split("\u0001")
    .slice(1)
    .map((record) => {
      const [ids = "", source = "", print = ""] = record.split("\0", 3);
      const [id = "", ...parents] = ids.trim().split(" ");
      const files = parseRaw(record, toRoot).filter(({ path }) => isOwnable(path));
      return { id, parents, source, print: hashText(print), files };
    });
}
