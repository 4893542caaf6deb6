import { type Dirent, readdirSync } from "node:fs";
import ignore, { type Ignore } from "ignore";
import type { FolderRoles } from "./roles.js";
import { readSource } from "./source.js";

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

/** The files of a folder that is no repository, without those that its `.gitignore` files name. */
export function walk(root: string, folderRole: FolderRoles): string[] {
  const paths: string[] = [];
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
