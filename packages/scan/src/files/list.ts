import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { askGit, type Repo } from "@peaks/git";
import { attempt, findWorkTree } from "@peaks/runtime-fs";
import ignore, { type Ignore } from "ignore";
import { folderRole } from "./roles.js";
import { readSource } from "./source.js";

/** Git's answer, or `undefined` where there is no repository or no git. A scan needs neither. */
export function askRepository(repo: Repo, args: readonly string[]): string | undefined {
  const answer = findWorkTree(repo.root) && attempt(() => askGit(repo, args));
  return typeof answer === "string" ? answer : undefined;
}

export interface Effort {
  /** In a large repository, take git's word that the files it tracks are still there. */
  quick?: boolean;
}

/** Finding the deleted files takes a system call for each file, which is most of a quick scan. */
const LARGE_REPOSITORY = 5000;

function listWithGit(repo: Repo, { quick }: Effort): string[] | undefined {
  const list = (...flags: string[]): string[] | undefined =>
    askRepository(repo, ["ls-files", "-z", "--deduplicate", ...flags])
      ?.split("\0")
      .slice(0, -1);
  const paths = list("--cached", "--others", "--exclude-standard");
  if (!paths || (quick && paths.length > LARGE_REPOSITORY)) return paths;
  const deleted = new Set(list("--deleted"));
  return deleted.size > 0 ? paths.filter((path) => !deleted.has(path)) : paths;
}

interface IgnoreFile {
  prefix: string;
  rules: Ignore;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // Git passes over a folder that it may not read, too.
    return [];
  }
}

function isIgnored(path: string, ignoreFiles: IgnoreFile[]): boolean {
  for (const { prefix, rules } of ignoreFiles) {
    const { ignored, unignored } = rules.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

function walk(root: string, prefix: string, inherited: IgnoreFile[]): string[] {
  const entries = entriesOf(join(root, prefix));
  const patterns =
    entries.some(({ name }) => name === ".gitignore") && readSource(root, `${prefix}.gitignore`);
  const ignoreFiles = patterns
    ? [{ prefix, rules: ignore({ allowRelativePaths: true }).add(patterns) }, ...inherited]
    : inherited;
  return entries.flatMap((entry) => {
    const path = prefix + entry.name;
    if (!entry.isDirectory()) return entry.isFile() && !isIgnored(path, ignoreFiles) ? path : [];
    const skipped = folderRole(path) === "skipped" || isIgnored(`${path}/`, ignoreFiles);
    return skipped ? [] : walk(root, `${path}/`, ignoreFiles);
  });
}

/** Every file that git does not ignore. Outside a repository, `.gitignore` files still count. */
export function listPaths(repo: Repo, effort: Effort): string[] {
  return listWithGit(repo, effort) ?? walk(repo.root, "", []);
}
