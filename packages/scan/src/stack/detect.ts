import { redact } from "@peaks/text";
import { below, isComponent, nameOf, pathIn } from "../files/paths.js";
import { readSource } from "../files/source.js";
import type { Versions } from "../libraries/versions.js";
import { uniqueBy } from "../lists.js";
import type { Manifest } from "../manifests/manifest.js";
import { npmDependencies, packageJsonOf, type Survey, sourceOf, type Unit } from "../survey.js";
import type { Area, Match, Tool } from "./tools.js";
import { componentLibraries, dependencyOn, tailwind, tools } from "./tools.js";

export interface StackItem {
  name: string;
  package?: string;
  version?: string;
  major?: number;
  /** Its config file. For an in-house kit its entry, and for a `custom` build the script. */
  config?: string;
}

export type Stack = Record<Area, StackItem[]>;

/** What one package of the product uses. */
export interface UnitStack extends Record<Area, Match[]> {
  unit: Unit;
}

const dependenciesOf = (unit: Unit, countDev: boolean) =>
  npmDependencies(unit).filter(({ scope }) => countDev || scope !== "devDependencies");

function usesOf(unit: Unit, rows: readonly Tool[], countDev: boolean): Match[] {
  const dependencies = dependenciesOf(unit, countDev);
  // Config files lie at the top of a package or in a short folder such as `config` or `webpack`.
  const depth = unit.folder.length + "/webpack".length;
  const settings = unit.files.filter(({ folder }) => folder.length <= depth);
  const source = sourceOf(unit);
  return rows.flatMap((tool) => {
    const dependency = dependencyOn(tool, dependencies);
    const patterns = [tool.config ?? [], (dependency && tool.commonConfig) ?? []].flat();
    const config = patterns
      .map((pattern) => settings.find(({ path }) => pattern.test(below(unit.folder, path))))
      .find(Boolean)?.path;
    const { files } = tool;
    const isUsed = dependency || config || (files && source.some(({ name }) => files.test(name)));
    return isUsed ? { tool, dependency, config } : [];
  });
}

/** Whether a build tool is only there for another tool to run: it has no config of its own. */
function isWrapped({ tool, config }: Match, all: readonly Match[]): boolean {
  return !config && all.some((other) => other.tool.wraps?.includes(tool.name));
}

function buildToolsOf(unit: Unit): Match[] {
  const script = packageJsonOf(unit)?.buildScript ?? "";
  const hasVitest = npmDependencies(unit).some(({ name }) => name === "vitest");
  const found = usesOf(unit, tools.buildTools, true).filter(({ tool, config, dependency }) => {
    if (config || script.includes(`${dependency?.name} `)) return true;
    // A plugin names its bundler as a peer, and Vitest brings Vite along.
    return dependency?.scope !== "peerDependencies" && !(tool.name === "Vite" && hasVitest);
  });
  // craco leaves Create React App's scripts and conventions in force, so both are worth naming.
  return found.filter((use) => use.tool.name === "Create React App" || !isWrapped(use, found));
}

/** Each package's stack. Outside a UI, a library that is only for development is left out. */
export function unitStacks({ units }: Survey, apps: readonly Unit[]): UnitStack[] {
  const hasTailwind = units.some((unit) => dependencyOn(tailwind, npmDependencies(unit)));
  return units.map((unit) => {
    const isApp = apps.includes(unit);
    return {
      unit,
      buildTools: buildToolsOf(unit),
      componentLibraries: componentLibraries(dependenciesOf(unit, isApp), hasTailwind),
      css: usesOf(unit, tools.css, true),
      state: usesOf(unit, tools.state, isApp),
      routing: usesOf(unit, tools.routing, isApp),
      dataFetching: usesOf(unit, tools.dataFetching, isApp),
    };
  });
}

function customBuild({ units }: Survey): StackItem[] {
  const script = units.map((unit) => packageJsonOf(unit)?.buildScript).find(Boolean);
  return script ? [{ name: "custom", config: redact(script).slice(0, 200) }] : [];
}

/** The whole project's stack: each tool once for each major in use. */
export function mergeStacks(
  survey: Survey,
  stacks: readonly UnitStack[],
  apps: readonly Unit[],
  versions: Versions,
): Stack & { mixedBuild: boolean } {
  const describe = (unit: Unit, { tool, dependency, config }: Match): StackItem => {
    const manifest = packageJsonOf(unit);
    const { version, major } =
      (manifest && dependency && versions.resolve(manifest, dependency)) ?? {};
    const { name } = tool;
    return { name, package: dependency?.name, version, major: major ?? undefined, config };
  };
  const merged = (area: Area): StackItem[] => {
    const items = stacks.flatMap((stack) => stack[area].map((use) => describe(stack.unit, use)));
    const versioned = new Set(items.filter((item) => item.package).map(({ name }) => name));
    const configOf = (name: string) => items.find((it) => it.name === name && !it.package)?.config;
    return uniqueBy(
      items.filter((item) => item.package || !versioned.has(item.name)),
      ({ name, major }) => `${name} ${major}`,
    ).map((item) => ({ ...item, config: item.config ?? configOf(item.name) }));
  };
  const independent = stacks.flatMap(({ buildTools }) =>
    buildTools.filter((use) => !isWrapped(use, buildTools)).map(({ tool }) => tool.name),
  );
  const buildTools = merged("buildTools");
  const found = inHouseKits(survey, apps).map(([unit, kit]) => describe(unit, kit));
  const kits = uniqueBy(found, (kit) => kit.package ?? "");
  return {
    buildTools: buildTools.length > 0 ? buildTools : customBuild(survey),
    componentLibraries: [...merged("componentLibraries"), ...kits],
    css: merged("css"),
    state: merged("state"),
    routing: merged("routing"),
    dataFetching: merged("dataFetching"),
    mixedBuild: new Set(independent).size > 1,
  };
}

const inHouse: Tool = { name: "in-house", packages: [] };
const kitName = /(?:^|[-/])(?:ui|components?|design(?:-system)?|ui-?kit)(?:-|$)/;
const plainKitName =
  /^@[^/]+\/(?:react-|vue-)?(?:ui|components|design-system|ui-?kit|ui-components)$/;
const notAKit = /-(?:tokens|config|utils|types|icons)$/;
/** Well-known public scopes that have a package with a kit's name. */
const publicScope =
  /^@(?:vitest|storybook|react-email|wordpress|nuxt|nuxthq|supabase|sanity|strapi|medusajs|payloadcms|grafana|directus|keystone-ui|tamagui|reach|radix-ui|theme-ui|ui-kitten|react-navigation|bull-board|stripe|vaadin|adminjs|redwoodjs)\//;

function scopeOf(name = ""): string | undefined {
  return name.startsWith("@") ? name.split("/")[0] : undefined;
}

/** The scopes of the project's own packages, and those that `.npmrc` sends to another registry. */
function privateScopes({ ctx, files, units }: Survey): Set<string | undefined> {
  const routed = files
    .filter(({ name, role }) => name === ".npmrc" && role === "config")
    .flatMap(({ path }) => readSource(ctx.root, path)?.match(/^@[\w.-]+(?=:registry)/gm) ?? []);
  return new Set([...routed, ...units.flatMap((unit) => scopeOf(packageJsonOf(unit)?.name) ?? [])]);
}

/** The source file behind a workspace package's entry, which is often a built file. */
function entryOf(unit: Unit, manifest: Manifest): string {
  const stated = manifest.entry?.replace(/^\.\//, "") ?? "";
  const stems = [pathIn(unit.folder, "src/index."), pathIn(unit.folder, "index.")];
  const file =
    unit.files.find(({ path }) => path === pathIn(unit.folder, stated)) ??
    unit.files.find(({ path }) =>
      stems.some((stem) => path.startsWith(stem) && /\.[jt]sx?$/.test(path)),
    );
  return file?.path ?? unit.folder;
}

/** The project's own component kits. `config` is where each one's components are found. */
function inHouseKits(survey: Survey, apps: readonly Unit[]): [Unit, Match][] {
  const members = new Map(survey.units.map((unit) => [packageJsonOf(unit)?.name, unit]));
  const own = privateScopes(survey);
  const known = new Set(tools.componentLibraries.flatMap(({ packages }) => packages));
  const locate = (name: string): string | undefined => {
    const member = members.get(name);
    const manifest = member && packageJsonOf(member);
    if (manifest) {
      const hasComponents = sourceOf(member).some(({ extension }) => isComponent(extension));
      return hasComponents || apps.includes(member) ? entryOf(member, manifest) : undefined;
    }
    const isPrivate =
      own.has(scopeOf(name)) || (plainKitName.test(name) && !publicScope.test(name));
    return isPrivate && !known.has(name) ? `node_modules/${name}` : undefined;
  };
  return apps.flatMap((unit) =>
    npmDependencies(unit).flatMap((dependency): [Unit, Match][] => {
      const { name } = dependency;
      const config = kitName.test(nameOf(name)) && !notAKit.test(name) && locate(name);
      return config ? [[unit, { tool: inHouse, dependency, config }]] : [];
    }),
  );
}
