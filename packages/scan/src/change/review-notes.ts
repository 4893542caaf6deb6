import { unique, uniqueBy } from "@peaks/text";
import { extensionOf, isStylesheet, isWebCode, parentOf, upFrom } from "../files/paths.js";
import { importedPackages, readSource, withoutComments } from "../files/source.js";
import { breakingChanges, breakingNotes, hasBreakingMajors } from "../libraries/majors.js";
import { versionResolver } from "../libraries/versions.js";
import { packageJsonIn } from "../manifests/manifest.js";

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
  const folders = unique(imports.flatMap(({ folder }) => upFrom(folder)));
  const manifests = new Map(folders.map((folder) => [folder, packageJsonIn(root, folder)]));
  const resolve = await versionResolver(root, [...manifests.values()].flat(), []);
  const flagged = uniqueBy(imports, (it) => `${it.name} ${it.folder}`).flatMap(
    ({ name, folder }) => {
      const nearestFirst = upFrom(folder).flatMap((above) => manifests.get(above) ?? []);
      const manifest = nearestFirst.find((each) =>
        each.dependencies.some((it) => it.name === name),
      );
      const declared = manifest?.dependencies.filter((it) => it.name === name) ?? [];
      // A peer range lists every major that works, so any other entry says better which is in use.
      const dependency = declared.find(({ scope }) => scope !== "peerDependencies") ?? declared[0];
      const major = manifest && dependency ? resolve(manifest, dependency).major : null;
      return { name, major, breakingChanges: breakingChanges(name, major) };
    },
  );
  return breakingNotes(flagged);
}
