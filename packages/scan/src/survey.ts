import type { Context } from "@peaks/runtime-fs";
import { count, cut } from "@peaks/text";
import { isServerFramework } from "./archetype/frameworks.js";
import { countFiles, type File, projectFiles } from "./files/file.js";
import { isStylesheet, languageOf, nameOf, parentOf } from "./files/paths.js";
import { isProductFolder, templateFolder } from "./files/roles.js";
import type { Dependency, Manifest } from "./manifests/manifest.js";
import { isManifest, locateManifest, readManifest } from "./manifests/read.js";

/** One package: the root or a folder with a manifest, and its files outside any deeper package. */
export interface Unit {
  folder: string;
  manifests: Manifest[];
  files: File[];
  /** It serves the other packages' builds, so a server or a UI in it is not the product's. */
  isTooling?: boolean;
}

/** One look at a project, which every scan shares. */
export interface Survey {
  ctx: Context;
  /** Every file that is not ignored, vendored or built. */
  files: File[];
  /** The program files among them, without tests, tool settings, mocks and examples. */
  code: File[];
  /** The units that make up the product, the root first. */
  units: Unit[];
  /** The manifests of examples, fixtures, tooling and docs sites. */
  otherManifests: string[];
  /** One for each manifest of the product that could not be read. A scan adds its own. */
  warnings: string[];
}

/** One reason to believe that a project has a UI, or a server. */
export interface Clue {
  /** The framework, or the kind of code. */
  name: string;
  /** The file that shows it. */
  path: string;
  unit: Unit;
  /** Whether it rests on more than a hint. */
  firm: boolean;
}

export function productManifests({ units }: Survey): Manifest[] {
  return units.flatMap(({ manifests }) => manifests);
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

/** A unit's source files that are in a programming language. */
export function codeOf({ files }: Unit): File[] {
  return files.filter(({ role, extension }) => role === "source" && languageOf.has(extension));
}

export function findSource(unit: Unit, matches: (file: File) => boolean): File | undefined {
  return unit.files.find((file) => file.role === "source" && matches(file));
}

const docsGenerators =
  /^(?:@docusaurus\/core|vitepress|vuepress|nextra|fumadocs-core|@astrojs\/starlight|dumi|rspress|@rspress\/core|docsify-cli|mintlify|docus)$/;

/** An app may keep a docs generator among its tools. With this much code of its own, it is an app. */
const APP_FILES = 20;

/** The `website/` folder of a tool or library is only its home page. A server's may be its UI. */
function isToolOrLibrary({ manifests }: Unit): boolean {
  const serves = ({ ecosystem, dependencies }: Manifest): boolean =>
    dependencies.some((it) => it.scope === "dependencies" && isServerFramework(ecosystem, it.name));
  const isLibrary = ({ ecosystem, isImportable }: Manifest) => ecosystem !== "npm" || isImportable;
  return !manifests.some(serves) && manifests.some(isLibrary);
}

function isDocsSite(unit: Unit, hasCli: boolean, root: Unit): boolean {
  const manifest = packageJsonOf(unit);
  if (unit.folder === "" || !manifest || manifest.isImportable || manifest.hasBin) return false;
  const generator = manifest.dependencies.find(({ name }) => docsGenerators.test(name));
  if (generator?.scope === "dependencies") return true;
  if (generator && countFiles(codeOf(unit)) < APP_FILES) return true;
  if (unit.folder === "website" && isToolOrLibrary(root)) return true;
  const isPage = ({ name }: File): boolean => /\.mdx?$/.test(name) && !/^[A-Z]+\./.test(name);
  return /^(?:website|site|www)$/.test(nameOf(unit.folder)) && (hasCli || unit.files.some(isPage));
}

/** The code that a command-line tool copies into other projects. */
function generatorTemplates(unit: Unit): File[] {
  if (!packageJsonOf(unit)?.hasBin) return [];
  return sourceOf(unit).filter(
    ({ folder, extension }) =>
      (languageOf.has(extension) || isStylesheet(extension)) && templateFolder.test(folder),
  );
}

const toolingName =
  /(?:^|[-/])(?:vite|webpack|rspack|rsbuild|rollup|esbuild|babel|postcss|tailwind|eslint|stylelint|prettier|commitlint|typescript|ts|build|dev|lint)-?(?:configs?|plugins?|presets?|tool(?:s|ing)|scripts|server)(?:-|$)/;
const bundler = /^(?:vite|webpack|rollup|@rspack\/core|@rsbuild\/core)$/;

/** A package with a tool's name, or one around a bundler that the others need only for development. */
function isTooling(unit: Unit, units: readonly Unit[]): boolean {
  const manifest = packageJsonOf(unit);
  if (unit.folder === "" || !manifest) return false;
  if (toolingName.test(unit.folder) || toolingName.test(manifest.name ?? "")) return true;
  const isDev = ({ scope }: Dependency): boolean => scope === "devDependencies";
  if (!manifest.dependencies.some((it) => bundler.test(it.name) && !isDev(it))) return false;
  const uses = units.flatMap(npmDependencies).filter(({ name }) => name === manifest.name);
  return uses.length > 0 && uses.every(isDev);
}

/** Lists a project's files and reads its manifests. */
export function surveyProject(ctx: Context, uncommitted?: readonly string[]): Survey {
  const files = projectFiles(ctx, uncommitted);
  const manifestPaths = files.filter(isManifest);
  const root: Unit = { folder: "", manifests: [], files: [] };
  const all = new Map([["", root]]);
  const warnings: string[] = [];
  for (const { path } of manifestPaths) {
    const { folder } = locateManifest(path);
    const unit = all.get(folder) ?? { folder, manifests: [], files: [] };
    all.set(folder, unit);
    if (isProductFolder(folder)) unit.manifests.push(readManifest(ctx.root, path, warnings));
  }
  const owners = new Map(all);
  const ownerOf = (folder: string): Unit => {
    const owner = owners.get(folder) ?? ownerOf(parentOf(folder));
    owners.set(folder, owner);
    return owner;
  };
  for (const file of files) ownerOf(file.folder).files.push(file);

  const hasCli = [...all.values()].some((unit) => packageJsonOf(unit)?.hasBin);
  const units: Unit[] = [];
  for (const unit of all.values()) {
    const isProduct = isProductFolder(unit.folder) && !isDocsSite(unit, hasCli, root);
    if (isProduct) units.push(unit);
    for (const file of isProduct ? generatorTemplates(unit) : sourceOf(unit)) file.role = "aside";
  }
  for (const unit of units) unit.isTooling = isTooling(unit, units);
  const isCode = ({ role, extension }: File): boolean =>
    (role === "source" || role === "script") && languageOf.has(extension);
  const own = new Set(units.flatMap((unit) => unit.manifests.map(({ path }) => path)));
  return {
    ctx,
    files,
    code: files.filter(isCode),
    units,
    otherManifests: manifestPaths.map(({ path }) => path).filter((path) => !own.has(path)),
    warnings,
  };
}

/** The first few of a scan's warnings, and a count of the rest. */
export function fewWarnings(warnings: readonly string[]): string[] {
  const { items, omitted } = cut([...new Set(warnings)], 5);
  return omitted > 0 ? [...items, `And ${count(omitted, "more warning")}.`] : items;
}
