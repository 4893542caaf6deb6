import { isStylesheet, isWebCode } from "../files/languages.js";
import { extensionOf, parentOf } from "../files/paths.js";
import { importedPackages, readSource, withoutComments } from "../files/source.js";
import type { Flagged } from "../libraries/breaking-changes.js";
import {
  breakingChanges,
  breakingNotes,
  hasBreakingMajors,
} from "../libraries/breaking-changes.js";
import { uniqueBy } from "../lists.js";
import { majorFinder } from "./majors.js";

function flaggedImports(root: string, path: string): string[] {
  const code = withoutComments(readSource(root, path) ?? "");
  const names = isWebCode(extensionOf(path)) ? [...importedPackages(code)] : [];
  const loadsTailwind = /@tailwind\b|@import ["']tailwindcss/.test(code);
  return [...names, ...(loadsTailwind ? ["tailwindcss"] : [])].filter(hasBreakingMajors);
}

/** The breaking-change notes on the libraries that these files import, at the majors they get. */
export async function notesForFiles(root: string, paths: readonly string[]): Promise<string[]> {
  const imports = paths
    .filter((path) => isWebCode(extensionOf(path)) || isStylesheet(extensionOf(path)))
    .flatMap((path) =>
      flaggedImports(root, path).map((name) => ({ name, folder: parentOf(path) })),
    );
  const majorAt = majorFinder(root);
  const flagged: Flagged[] = [];
  for (const { name, folder } of uniqueBy(imports, (it) => `${it.name} ${it.folder}`)) {
    const major = await majorAt(folder, name);
    flagged.push({ name, major, breakingChanges: breakingChanges(name, major) });
  }
  return breakingNotes(flagged);
}
