import { type Context, count, cut } from "@peaks/runtime-fs";
import { languageOf } from "./files/languages.js";
import { listPaths } from "./files/list.js";
import { extensionOf, nameOf, parentOf } from "./files/paths.js";
import {
  fileRole,
  folderRole,
  isProductFolder,
  isTemplateFolder,
  type Role,
} from "./files/roles.js";
import type { Dependency, Manifest } from "./manifests/manifest.js";
import { isManifest, locateManifest, readManifest } from "./manifests/read.js";

export interface File {
  path: string;
  folder: string;
  name: string;
  extension: string;
  role: Role;
}

/** A folder with manifests, or the root, and the files that no deeper such folder holds. */
export interface Unit {
  folder: string;
  manifests: Manifest[];
  files: File[];
}

/** One look at a project, which every scan shares. */
export interface Survey {
  ctx: Context;
  /** Every file that is not ignored, vendored or built. */
  files: File[];
  /** The program files among them, without tests, tool settings and what is aside. */
  code: File[];
  /** The units that make up the product, the root first. */
  units: Unit[];
  /** The manifests of examples, fixtures, tooling and docs sites. */
  otherManifests: string[];
  /** The product's manifests that could not be read. */
  broken: string[];
}

function describeFiles(paths: readonly string[]): File[] {
  const files: File[] = [];
  let [folder, inherited]: [string, Role] = ["", "source"];
  for (const path of paths) {
    const name = nameOf(path);
    // A folder's files come together, so its role is worked out about once.
    if (parentOf(path) !== folder) {
      folder = parentOf(path);
      inherited = folderRole(folder);
    }
    const role = fileRole(name, inherited);
    if (role !== "skipped") files.push({ path, folder, name, extension: extensionOf(name), role });
  }
  return files;
}

function assignFiles(files: readonly File[], units: Map<string, Unit>): void {
  const owners = new Map<string, Unit | undefined>(units);
  const ownerOf = (folder: string): Unit | undefined => {
    if (!owners.has(folder)) owners.set(folder, ownerOf(parentOf(folder)));
    return owners.get(folder);
  };
  for (const file of files) ownerOf(file.folder)?.files.push(file);
}

export function packageJsonOf(unit: Unit): Manifest | undefined {
  return unit.manifests.find(({ ecosystem }) => ecosystem === "npm");
}

export function npmDependencies(unit: Unit): Dependency[] {
  return packageJsonOf(unit)?.dependencies ?? [];
}

export function sourceOf(unit: Unit): File[] {
  return unit.files.filter(({ role }) => role === "source");
}

const docsGenerators =
  /^(?:@docusaurus\/core|vitepress|vuepress|nextra|fumadocs-core|@astrojs\/starlight|dumi|rspress|@rspress\/core|docsify-cli|mintlify|docus)$/;

function isDocsSite(unit: Unit): boolean {
  const manifest = packageJsonOf(unit);
  if (unit.folder === "" || !manifest || manifest.isImportable || manifest.hasBin) return false;
  if (manifest.dependencies.some(({ name }) => docsGenerators.test(name))) return true;
  const isPage = ({ name }: File): boolean => /\.mdx?$/.test(name) && !/^[A-Z]+\./.test(name);
  return /^(?:website|site|www)$/.test(nameOf(unit.folder)) && unit.files.some(isPage);
}

/** The code that a command-line tool copies into other projects. */
function generatorTemplates(unit: Unit): File[] {
  if (!packageJsonOf(unit)?.hasBin) return [];
  return sourceOf(unit).filter(
    ({ folder, extension }) => languageOf.has(extension) && isTemplateFolder(folder),
  );
}

export function surveyProject(ctx: Context): Survey {
  const files = describeFiles(listPaths(ctx));
  const manifestPaths = files.filter((file) => isManifest(file.folder, file.name));
  const all = new Map<string, Unit>([["", { folder: "", manifests: [], files: [] }]]);
  const broken: string[] = [];
  for (const { path } of manifestPaths) {
    const { folder } = locateManifest(path);
    const unit = all.get(folder) ?? { folder, manifests: [], files: [] };
    all.set(folder, unit);
    if (isProductFolder(folder)) unit.manifests.push(readManifest(ctx.root, path, broken));
  }
  assignFiles(files, all);

  const units: Unit[] = [];
  for (const unit of all.values()) {
    const isProduct = isProductFolder(unit.folder) && !isDocsSite(unit);
    if (isProduct) units.push(unit);
    for (const file of isProduct ? generatorTemplates(unit) : sourceOf(unit)) file.role = "aside";
  }
  const own = new Set(units.flatMap((unit) => unit.manifests.map(({ path }) => path)));
  return {
    ctx,
    files,
    code: files.filter(
      ({ role, extension }) =>
        (role === "source" || role === "script") && languageOf.has(extension),
    ),
    units,
    otherManifests: manifestPaths.map(({ path }) => path).filter((path) => !own.has(path)),
    broken,
  };
}

/** The first few of a scan's warnings, and a count of the rest. */
export function fewWarnings(warnings: readonly string[]): string[] {
  const { items, omitted } = cut(warnings, 5);
  return omitted > 0 ? [...items, `${count(omitted, "more file")} could not be read.`] : items;
}
