import { posix } from "node:path";
import { attempt, listFiles, listFolders, readText } from "@peaks/runtime-fs";
import { isAmongCode, isCodeFile } from "../classes.js";
import type { FileChange } from "../code/file-change.js";
import type { Tree } from "../code/tree.js";
import { statOf } from "../file-names.js";
import { git } from "../run.js";

/** Tools write into these. Below `src` or the like, the same names hold people's own code. */
const outputFolder = /(^|\/)(dist|build|out|target|coverage|vendor|te?mp|v?env)\//;
const neverSource =
  /(^|\/)(\.[^/]+|node_modules|__pycache__|site-packages|_*gen(erated)?_*)\/|[._](gen|generated|pb|pb2|d)\.\w+$/;
const generated = /generated|do not edit|sourceMappingURL/i;
const importLine = /^.*\b(import|require|from|include|use|mod|source|load|src|href)\b.*$/gm;

const MAX_FILES = 2000;

function mayBeSource(path: string): boolean {
  return (
    !path.startsWith("../") &&
    !neverSource.test(path) &&
    (!outputFolder.test(path) || isAmongCode(path))
  );
}

/** The code files under these ignored paths. A folder's name ends in `/`. */
function codeFilesIn(root: string, ignored: readonly string[]): string[] {
  const paths = ignored.filter(mayBeSource);
  for (const folder of paths) {
    if (!folder.endsWith("/") || paths.length > MAX_FILES) continue;
    const inside = attempt(() => [
      ...listFiles(root, folder),
      ...listFolders(root, folder).map((name) => `${name}/`),
    ]);
    if (Array.isArray(inside))
      paths.push(...inside.map((name) => folder + name).filter(mayBeSource));
  }
  return paths.filter(isCodeFile);
}

/** The name by which other code imports a file: `rates` for `rates.js` and for `rates/index.js`. */
function moduleName(path: string): string {
  const { dir, name } = posix.parse(path);
  return /^(index|__init__|mod)$/.test(name) ? posix.basename(dir) : name;
}

/** The source files, new since a time, that a change imports and that an ignore rule keeps out of its commit. */
export function ignoredSource(
  { repo, ignored }: Tree,
  change: readonly FileChange[],
  since: number,
): { path: string; importer: string }[] {
  const { root } = repo;
  const textOf = (path: string): string => {
    const text = attempt(() => readText(root, path));
    return typeof text === "string" ? text : "";
  };
  const fresh = codeFilesIn(root, ignored).filter((path) => {
    const stats = statOf(root, path);
    return stats && (stats.birthtimeMs || stats.mtimeMs) >= since && !generated.test(textOf(path));
  });
  if (fresh.length === 0) return [];
  // What shares its name with a file that git has is taken for that file's compiled form.
  const visible = git(repo, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split(
    "\0",
  );
  const compiled = new Set(
    visible
      .filter((path) => /\.([cm]?tsx?|jsx|vue|svelte|scss|less|pyx|proto)$/.test(path))
      .map(moduleName),
  );
  const imports = change
    .filter(({ path }) => isCodeFile(path))
    .map(({ path }) => ({
      path,
      words: new Set(
        textOf(path)
          .match(importLine)
          ?.join(" ")
          .split(/[^\w$-]+/),
      ),
    }));
  return fresh.flatMap((path) => {
    const name = moduleName(path);
    const isOutput = compiled.has(name) && !/\.[cm]?tsx?$/.test(path);
    const importer = !isOutput && imports.find(({ words }) => words.has(name))?.path;
    return importer ? { path, importer } : [];
  });
}
