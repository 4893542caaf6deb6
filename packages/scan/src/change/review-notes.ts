import { isStylesheet, isWebCode } from "../files/languages.js";
import { extensionOf, parentOf } from "../files/paths.js";
import { importedPackages, readSource, withoutComments } from "../files/source.js";
import { breakingChanges, hasBreakingMajors } from "../libraries/breaking-changes.js";
import { unique, uniqueBy } from "../lists.js";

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
  if (imports.length === 0) return [];
  // The manifest parsers take longer to load than most changes take to read.
  const { majorsAt } = await import("./majors.js");
  const majorOf = majorsAt(root, unique(imports.map(({ folder }) => folder)));
  const flagged = imports.flatMap(({ name, folder }) => {
    const major = majorOf(folder, name);
    const notes = breakingChanges(name, major);
    return notes ? { name, major, notes } : [];
  });
  return uniqueBy(flagged, ({ major, notes }) => `${major} ${notes}`).map(
    ({ name, major, notes }) => `${name} ${major}: ${notes}`,
  );
}
