import { orWarn, readText } from "@peaks/runtime-fs";
import { extensionOf, isStylesheet, isWebCode, parentOf, pathIn, upFrom } from "../files/paths.js";
import { importedPackages, readSource, withoutComments } from "../files/source.js";
import {
  breakingChanges,
  breakingNotes,
  type Flagged,
  hasBreakingMajors,
  majorOf,
  pinsMajor,
} from "../libraries/majors.js";
import { unique, uniqueBy } from "../lists.js";
import { type Manifest, parsePackageJson } from "../manifests/manifest.js";

function packageJsonIn(root: string, folder: string): Manifest[] {
  const path = pathIn(folder, "package.json");
  const declared = orWarn([], () => parsePackageJson(path, readText(root, path) ?? "{}"));
  return declared ? [{ ...declared, path, ecosystem: "npm" }] : [];
}

/** The major of an npm package, by the first of these manifests that declares it. */
async function majorIn(root: string, manifests: Manifest[], name: string): Promise<number | null> {
  for (const manifest of manifests) {
    // A peer range lists every major that works, so any other entry says better which is in use.
    const declared = manifest.dependencies.filter((dependency) => dependency.name === name);
    const dependency = declared.find(({ scope }) => scope !== "peerDependencies") ?? declared[0];
    if (!dependency) continue;
    if (pinsMajor(dependency.version)) return majorOf(dependency.version);
    // Loaded on demand, as the YAML and TOML parsers take longer to load than the rest takes to run.
    const { Versions } = await import("../libraries/versions.js");
    return new Versions(root, manifests).resolve(manifest, dependency).major;
  }
  return null;
}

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
  const flagged: Flagged[] = [];
  for (const { name, folder } of uniqueBy(imports, (it) => `${it.name} ${it.folder}`)) {
    const nearestFirst = upFrom(folder).flatMap((above) => manifests.get(above) ?? []);
    const major = await majorIn(root, nearestFirst, name);
    flagged.push({ name, major, breakingChanges: breakingChanges(name, major) });
  }
  return breakingNotes(flagged);
}
