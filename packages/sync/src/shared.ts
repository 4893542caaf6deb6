import { join } from "node:path";
import { git, gitBytes, type Repo, resolveCommit } from "@peaks/git";
import { type Context, formatJson, PeaksError, withTempFiles } from "@peaks/runtime-fs";
import type { Identity } from "./identity.js";
import { listen, talk } from "./remote.js";

// What a team shares is one commit, whose tree is a flat list of JSON files.

export const MAX_FILE_BYTES: number = 20 * 1024 * 1024;
const MAX_BATCH_BYTES = 16 * 1024 * 1024;

export interface Entry {
  name: string;
  /** Its mode and kind, as git lists them. */
  kind: string;
  id: string;
  size: number;
}

/** The remote's commit as it was fetched. There is none before the first push. */
export interface Shared {
  remote: string;
  ref: string;
  commit?: string;
  entries: Map<string, Entry>;
}

/** The new content of some files, or `null` to take one away. */
export type Writes = Map<string, object | null>;

const fetchedRef = (ref: string): string => ref.replace("/shared/", "/fetched/");

export function fetchShared(ctx: Context, remote: string, ref: string): Shared {
  const fetch = ["-c", "fetch.pruneTags=false", "fetch", "--quiet", "--prune", "--no-auto-gc"];
  const only = ["--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--refmap="];
  // A pattern, because git takes a ref that is not there yet for an error.
  const refspec = `+${ref}*:${fetchedRef(ref)}*`;
  listen(ctx, remote, [...fetch, ...only, "--", remote, refspec]);
  const commit = resolveCommit(ctx, fetchedRef(ref));
  const listing = commit ? git(ctx, ["ls-tree", "--full-tree", "-l", "-z", commit]) : "";
  const entries = [...listing.matchAll(/(\d+ \w+) (\w+) +(\S+)\t([^\0]*)/g)].map(
    ([, kind = "", id = "", size, name = ""]) =>
      [name, { name, kind, id, size: Number(size) || 0 }] as const,
  );
  return { remote, ref, commit, entries: new Map(entries) };
}

/** Each of some files with its text, read a few megabytes at a time. One that git no longer has is left out. */
export function* textsOf<File extends Pick<Entry, "id" | "size">>(
  repo: Repo,
  files: readonly File[],
): Generator<[File, string]> {
  for (let next = 0; next < files.length; ) {
    const first = next;
    for (let size = 0; next < files.length && size < MAX_BATCH_BYTES; next++)
      size += files[next]?.size ?? 0;
    const batch = files.slice(first, next);
    const input = batch.map(({ id }) => `${id}\n`).join("");
    const output = gitBytes(repo, ["cat-file", "--batch=%(objectsize)"], { input });
    let at = 0;
    for (const file of batch) {
      const start = output.indexOf("\n", at) + 1;
      const size = Number(output.toString("utf8", at, start));
      at = Number.isNaN(size) ? start : start + size + 1;
      if (!Number.isNaN(size)) yield [file, output.toString("utf8", start, start + size)];
    }
  }
}

/** The commit that follows the shared one with these writes. It names its clone, or two that make the same change would both win. */
export function withWrites(
  repo: Repo,
  shared: Shared,
  writes: Writes,
  { name: author, clone }: Identity,
): Shared & { commit: string } {
  const written = [...writes].flatMap(([name, data]) =>
    data ? { name, text: formatJson(data) } : [],
  );
  const texts = Object.fromEntries(written.map(({ text }, at) => [at, text]));
  const ids = withTempFiles(texts, (folder) => {
    const input = written.map((_, at) => `${join(folder, String(at))}\n`).join("");
    return git(repo, ["hash-object", "-w", "--no-filters", "--stdin-paths"], { input });
  }).split("\n");
  const entries = new Map([...shared.entries].filter(([name]) => !writes.has(name)));
  for (const [at, { name, text }] of written.entries())
    entries.set(name, { name, kind: "100644 blob", id: ids[at] ?? "", size: text.length });
  const input = [...entries.values()]
    .map(({ kind, id, name }) => `${kind} ${id}\t${name}\0`)
    .join("");
  const tree = git(repo, ["mktree", "-z"], { input }).trim();
  const parent = shared.commit ? ["-p", shared.commit] : [];
  // A clone in a sandbox often has no identity of its own, without which git makes no commit.
  const env = {
    GIT_AUTHOR_NAME: author,
    GIT_AUTHOR_EMAIL: "",
    GIT_COMMITTER_NAME: author,
    GIT_COMMITTER_EMAIL: "",
  };
  const args = ["commit-tree", "-m", `peaks sync from ${clone}`, ...parent, tree];
  return { ...shared, commit: git(repo, args, { env }).trim(), entries };
}

/** Pushes a commit, which works only if the remote is still at its parent. Gives git's refusal, if any. */
export function pushShared(
  repo: Repo,
  { remote, ref, commit }: Shared,
  hasCode: boolean,
): PeaksError | undefined {
  const how = ["--quiet", "--no-follow-tags", "--recurse-submodules=no"];
  // A pre-push hook is there for code, and would otherwise run the whole suite at every claim.
  if (!hasCode) how.push("--no-verify");
  const result = talk(repo, ["push", ...how, "--", remote, `${commit}:${ref}`]);
  if (result instanceof PeaksError) return result;
  git(repo, ["update-ref", fetchedRef(ref), commit ?? ""]);
  return undefined;
}
