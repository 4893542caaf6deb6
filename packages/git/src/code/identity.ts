import {
  attempt,
  commonGitFolder,
  exists,
  FORMAT_VERSION,
  fileInfo,
  gitFolder,
  layout,
  orAbsent,
  readJson,
  writeJson,
} from "@peaks/runtime-fs";
import { hashOfAll, hashText } from "@peaks/text";
import * as v from "valibot";
import { statOf } from "../file-names.js";
import { askGit, git, type Repo, requireWorkTree } from "../run.js";
import { diffCommits, fromTop } from "./commits.js";
import { isExcluded } from "./exclusions.js";
import type { FileChange } from "./file-change.js";
import type { Tree, UncommittedOptions } from "./tree.js";
import { isExecutable } from "./versions.js";

// The identity of some code is the exclusive-or of one hash for each file's path, mode and object
// id. So it depends on nothing else, and a change updates it without reading the other files.

/** The identity of the code that these changes make of the code with `identity`. */
export function identityAfter(changes: readonly FileChange[], identity?: string): string {
  const files: string[] = [];
  for (const { path, before, after } of changes) {
    if (isExcluded(path, true)) continue;
    if (before) files.push(before + path);
    if (after) files.push(after + path);
  }
  return hashOfAll(files, identity);
}

const LAST_PATH = `${layout.cache}/identity.json`;
const hex = v.pipe(v.string(), v.hexadecimal());
const Last = v.object({ commit: hex, identity: hex });

/** The identity of a commit. It is worked out from that of the commit last asked about, if git still has it. */
function commitIdentity(repo: Repo, commit: string | null): string {
  const last = orAbsent(() => readJson(repo.root, LAST_PATH, Last));
  const since = last && attempt(() => diffCommits(repo, last.commit, commit));
  const identity = Array.isArray(since)
    ? identityAfter(since, last?.identity)
    : identityAfter(diffCommits(repo, null, commit));
  if (commit && commit !== last?.commit && exists(repo.root, layout.cache))
    attempt(() => writeJson(repo.root, LAST_PATH, { version: FORMAT_VERSION, commit, identity }));
  return identity;
}

/** The identity of the code in the working tree. */
export function identityOf(tree: Tree, options?: UncommittedOptions): string {
  return identityAfter(tree.uncommitted(options), commitIdentity(tree.repo, tree.status.head));
}

/** Whether git may convert line endings in this repository. */
function convertsEndings({ repo, hasAttributes, cache }: Tree, top: string): boolean {
  const common = commonGitFolder(top) ?? top;
  if (hasAttributes || exists(common, "info/attributes")) return true;
  // The answer is kept until the index or a config file changes.
  const { HOME = top, GIT_CONFIG_GLOBAL = ".gitconfig" } = repo.env;
  const configs = [statOf(common, "config"), fileInfo(HOME, GIT_CONFIG_GLOBAL)];
  const [key, index] = [
    `/endings ${configs.map((stats) => stats?.mtimeMs)}`,
    statOf(gitFolder(top) ?? top, "index"),
  ];
  const known = index && cache.get(key, index);
  const settings =
    known ?? askGit(repo, ["config", "--get-regexp", "^core\\.(autocrlf|attributesfile)$"]) ?? "";
  const converts = /attributesfile|autocrlf (?!false)/.test(settings);
  if (index && known === undefined && !converts) cache.set(key, index, "");
  return converts;
}

/**
 * A hash of what can change a test run although git hides it: CRLF line endings that it would
 * convert, skip-worktree files that are gone, and which of the `own` files can really be executed.
 */
export function hiddenDifferences(tree: Tree, own: readonly FileChange[]): string {
  const { repo, absent } = tree;
  const top = requireWorkTree(repo);
  const list = ["ls-files", "--eol", "-z", "--cached", "--others", "--exclude-standard"];
  const endings = convertsEndings(tree, top) ? git(repo, list, { cwd: top }) : "";
  const toRoot = fromTop(repo);
  const withCrlf = [...endings.matchAll(/w\/(crlf|mixed) [^\t]*\t([^\0]+)/g)]
    .filter(([, , path = ""]) => !isExcluded(toRoot(path), false))
    .map(([, ending, path]) => `${ending} ${path}`);
  const executable = own.filter(({ path }) => {
    const stats = statOf(repo.root, path);
    return stats?.isFile() && isExecutable(stats);
  });
  return hashText(JSON.stringify([withCrlf.sort(), absent, executable.map(({ path }) => path)]));
}
