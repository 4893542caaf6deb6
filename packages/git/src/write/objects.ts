import { join, posix } from "node:path";
import { commonGitFolder, PeaksError, relativePath, withTempFiles } from "@peaks/runtime-fs";
import type { Version } from "../code/file-change.js";
import type { Tree } from "../code/tree.js";
import { hashFiles } from "../code/versions.js";
import { nulList } from "../file-names.js";
import { askGit, type GitOptions, git, type Repo, requireWorkTree } from "../run.js";

/** What some paths are to hold. */
export type Versions = ReadonlyMap<string, Version>;

/** Puts these bytes in git as the file at `path`, and gives their version. */
export function storeText(repo: Repo, path: string, content: string): string {
  const id = git(repo, ["hash-object", "-w", "--stdin", `--path=${path}`], { input: content });
  return `100644 ${id.trim()}`;
}

/** Puts versions in git: from the working tree where that has them, and else from those that peaks has kept. */
export function storeVersions({ repo, store, read }: Tree, versions: Versions): void {
  const files = [...versions].flatMap(([path, after]) =>
    after ? { path, before: null, after } : [],
  );
  const onDisk = read(files);
  const plain = files.filter(({ path, after }) => onDisk.get(path) === after && /^100/.test(after));
  const objects = join(commonGitFolder(requireWorkTree(repo)) ?? repo.root, "objects");
  hashFiles(
    repo,
    plain.map(({ path }) => path),
    objects,
  );
  for (const { path, after } of files.filter((file) => !plain.includes(file))) {
    const input = store.read(path, after);
    if (!input) throw new PeaksError("CODE_LOST", `No copy is left of ${path} as it passed.`);
    git(repo, ["hash-object", "-w", "--stdin"], { input });
  }
}

/** Sets paths in the index, and touches no file. */
export function stage(repo: Repo, versions: Versions, options?: GitOptions): void {
  if (versions.size === 0) return;
  const top = requireWorkTree(repo);
  const folder = relativePath(top, repo.root);
  const pathOf = (path: string): string => posix.join(folder, path);
  const gone = [...versions].flatMap(([path, version]) => (version ? [] : pathOf(path)));
  const entries = [...versions].flatMap(([path, version]) =>
    version ? `${version}\t${pathOf(path)}` : [],
  );
  const update = (lines: string[], ...how: string[]): unknown =>
    lines.length > 0 &&
    git(repo, ["update-index", "-z", ...how], { ...options, cwd: top, input: nulList(lines) });
  update(gone, "--force-remove", "--stdin");
  update(entries, "--replace", "--index-info");
}

/** The tree of a commit with these versions in it. */
export function treeWith(repo: Repo, commit: string, versions: Versions): string {
  return withTempFiles({}, (folder) => {
    const options = { env: { GIT_INDEX_FILE: join(folder, "index") } };
    git(repo, ["read-tree", commit], options);
    stage(repo, versions, options);
    return git(repo, ["write-tree"], options).trim();
  });
}

/** Makes a commit that no branch points to. It is signed if the user's commits are. */
export function commitTree(repo: Repo, tree: string, parents: string[], message: string): string {
  const signs = askGit(repo, ["config", "--bool", "commit.gpgSign"]) === "true";
  const how = [...(signs ? ["-S"] : []), ...parents.flatMap((parent) => ["-p", parent])];
  return git(repo, ["commit-tree", ...how, tree], { input: `${message.trimEnd()}\n` }).trim();
}
