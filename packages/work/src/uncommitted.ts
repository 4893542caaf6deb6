import type { Repo } from "@peaks/git";
import { askGit, readStatus } from "@peaks/git";
import { readSummary, recordedFiles } from "@peaks/requests";
import { exists, findWorkTree, relativePath } from "@peaks/runtime-fs";
import { commandLine } from "@peaks/text";
import type { Feature } from "./features.js";

const MAX_NAMED_FILES = 40;

/** The files of a closed request that are still uncommitted. */
export function uncommittedFiles(
  repo: Repo,
  { root, request }: Feature,
  shared: boolean,
): string[] {
  const state = request && readSummary(root, request, repo.env).state;
  const closed = state?.closed;
  if (!closed) return [];
  const there = { env: repo.env, root };
  const top = findWorkTree(root) ?? root;
  const dirty = new Set(
    readStatus(there).entries.map(({ path }) => relativePath(root, `${top}/${path}`)),
  );
  const files = recordedFiles(state)
    .map(({ path }) => path)
    .filter((file) => dirty.has(file));
  if (!shared || files.length === 0) return files;
  // In a shared tree, a file that was committed since the close is dirty from other work.
  const log = ["log", `--since=${closed.at}`, "--format=", "--name-only", "--relative", "-z"];
  const committed = new Set(askGit(there, log)?.split("\0"));
  return files.filter((file) => !committed.has(file));
}

/** The command that commits these files, and nothing else that happens to be staged. */
export function commitCommand(root: string, files: readonly string[], message: string): string {
  const everything = [".", ":!.peaks", ":!.work"];
  const literal = (file: string): string => (/^:|[*?[]/.test(file) ? `:(literal)${file}` : file);
  const paths = files.length > MAX_NAMED_FILES ? everything : files.map(literal);
  // A deletion that is staged already has no file left for `git add` to match.
  const present =
    paths === everything ? paths : files.filter((file) => exists(root, file)).map(literal);
  const add = present.length > 0 && commandLine("git", "-C", root, "add", "--", ...present);
  const commit = commandLine("git", "-C", root, "commit", "-m", message, "--", ...paths);
  return add ? `${add} && ${commit}` : commit;
}
