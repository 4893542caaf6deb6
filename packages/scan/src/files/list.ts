import { type Dirent, readdirSync } from "node:fs";
import { askGit, type Repo } from "@peaks/git";
import { attempt, findWorkTree } from "@peaks/runtime-fs";
import ignore, { type Ignore } from "ignore";
import { folderRoles } from "./roles.js";
import { readSource } from "./source.js";

/** Git's answer, or `undefined` where there is no repository or no git. A scan needs neither. */
export function askRepository(repo: Repo, args: readonly string[]): string | undefined {
  const answer = findWorkTree(repo.root) && attempt(() => askGit(repo, args));
  return typeof answer === "string" ? answer : undefined;
}

function listWithGit(repo: Repo, ...flags: string[]): string[] | undefined {
  const paths = askRepository(repo, ["ls-files", "-z", "--deduplicate", ...flags])?.split("\0");
  paths?.pop();
  return paths;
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

function walk(root: string): string[] {
  const paths: string[] = [];
  const folderRole = folderRoles();
  const visit = (prefix: string, inherited: IgnoreFile[]): void => {
    const entries = entriesOf(`${root}/${prefix}`);
    const patterns =
      entries.some(({ name }) => name === ".gitignore") && readSource(root, `${prefix}.gitignore`);
    const ignoreFiles = patterns
      ? [{ prefix, rules: ignore({ allowRelativePaths: true }).add(patterns) }, ...inherited]
      : inherited;
    for (const entry of entries) {
      const path = prefix + entry.name;
      if (entry.isFile() && !isIgnored(path, ignoreFiles)) paths.push(path);
      if (!entry.isDirectory() || folderRole(path) === "skipped") continue;
      if (!isIgnored(`${path}/`, ignoreFiles)) visit(`${path}/`, ignoreFiles);
    }
  };
  visit("", []);
  return paths;
}

/** Every file that git tracks or does not ignore. Outside a repository `.gitignore` counts too. */
export function listPaths(repo: Repo): string[] {
  return listWithGit(repo, "--cached", "--others", "--exclude-standard") ?? walk(repo.root);
}

/** The paths that are still there. Git lists a deleted file until its deletion is staged. */
export function withoutDeleted(repo: Repo, paths: readonly string[]): string[] {
  const deleted = new Set(listWithGit(repo, "--deleted"));
  return paths.filter((path) => !deleted.has(path));
}
