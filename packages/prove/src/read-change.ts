import { readFileSync } from "node:fs";
import { escapeRegExp, type TestResult } from "@peaks/checks";
import type { FileChange, Repo, Tree } from "@peaks/git";
import { contentOf, fileAt, fileClassOf, grep, statOf } from "@peaks/git";
import { MAX_DOCUMENT_BYTES, orAbsent, readText } from "@peaks/runtime-fs";
import { type Sources, sourcesOf } from "./source/sources.js";
import type { Edited } from "./variants.js";

/** A file's bytes or a link's target. One that cannot be read is left out of every copy. */
function onDisk(root: string, path: string): Buffer | undefined {
  const isLarge = (statOf(root, path)?.size ?? 0) > MAX_DOCUMENT_BYTES;
  return isLarge ? readFileSync(fileAt(root, path)) : contentOf(root, path);
}

/** The changed files with their texts. A file in which a runner finds tests is a test file, whatever its name. */
export function readChange(
  { store }: Tree,
  change: readonly (FileChange & { class: string })[],
  results: readonly TestResult[],
): Edited[] {
  const withTests = new Set(results.map(({ file }) => file));
  return change.map(({ path, before, after, class: kind }) => {
    const fresh = after ? onDisk(store.repo.root, path) : undefined;
    // An earlier version that is gone, as that of a large uncommitted file is, counts as the present one.
    const old = before ? (store.read(path, before) ?? fresh) : undefined;
    const isTest =
      withTests.has(path) && /\.[cm]?[jt]sx?$/.test(path) && !fresh?.includes("import.meta.vitest");
    return { path, class: isTest ? "test" : kind, old, new: fresh };
  });
}

export function readSources(repo: Repo, change: readonly Edited[]): Sources {
  const read = (path: string): string | undefined => orAbsent(() => readText(repo.root, path));
  const searches = new Map<string, string[]>();
  const defining = (names: string[]): string[] => {
    const pattern = `(function|def|func|\\)|fn|void|const|macro_rules!) +(${names.map(escapeRegExp).join("|")})[^[:alnum:]_]`;
    if (names.length > 0 && !searches.has(pattern))
      searches.set(pattern, [...new Set(grep(repo, [pattern]).map(({ path }) => path))]);
    return (
      searches
        .get(pattern)
        ?.flatMap((path) => (fileClassOf(path) === "test" && read(path)) || []) ?? []
    );
  };
  return sourcesOf(change, read, defining);
}
