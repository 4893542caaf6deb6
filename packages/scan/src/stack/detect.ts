import { redact, uniqueBy } from "@peaks/text";
import { namesOf, pathsOf } from "../files/file.js";
import { below, isComponent, isStylesheet, nameOf, pathIn } from "../files/paths.js";
import { readSource } from "../files/source.js";
import type { Resolve } from "../libraries/versions.js";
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

const dependenciesOf = (unit: Unit, countDev: boolean) =>
  npmDependencies(unit).filter(({ scope }) => countDev || scope !== "devDependencies");

function usesOf(unit: Unit, rows: readonly Tool[], countDev: boolean, stylesheets = ""): Match[] {
  const dependencies = dependenciesOf(unit, countDev);
  // Config files lie at the top of a package or in a short folder such as `config` or `webpack`.
  const depth = unit.folder.length + "/webpack".length;
  const settings = unit.files.filter(({ folder }) => folder.length <= depth).flatMap(pathsOf);
  return rows.flatMap((tool) => {
    const dependency = dependencyOn(tool, dependencies);
    const patterns = [tool.config ?? [], (dependency && tool.commonConfig) ?? []].flat();
    const config = patterns
      .map((pattern) => settings.find((path) => pattern.test(below(unit.folder, path))))
      .find(Boolean);
    const isUsed = dependency || config || tool.files?.test(stylesheets);
    return isUsed ? { tool, dependency, config } : [];
  });
}

/** Whether a build tool is only there for another tool to run: it has no config of its own. */
function isWrapped(name: string, config: string | undefined, others: readonly string[]): boolean {
  return (
    !config &&
    tools.buildTools.some((tool) => others.includes(tool.name) && tool.wraps?.includes(name))
  );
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
  const names = found.map(({ tool }) => tool.name);
  return found.filter(
    ({ tool: { name }, config }) => name === "Create React App" || !isWrapped(name, config, names),
  );
}

/** Gives a function that finds a package's stack. Outside a UI, a library only for development is left out. */
export function stackFinder(
  survey: Survey,
  apps: readonly Unit[],
  resolve: Resolve,
): (unit: Unit) => Stack {
  const kitsOf = inHouseKits(survey, apps);
  const hasTailwind = survey.units.some((unit) => dependencyOn(tailwind, npmDependencies(unit)));
  return (unit) => {
    const [isApp, manifest] = [apps.includes(unit), packageJsonOf(unit)];
    const describe = ({ tool: { name }, dependency, config }: Match): StackItem => {
      const { version, major } = (manifest && dependency && resolve(manifest, dependency)) ?? {};
      return { name, package: dependency?.name, version, major: major ?? undefined, config };
    };
    const stylesheets = sourceOf(unit).filter(
      ({ extension }) => isStylesheet(extension) || extension === "styl",
    );
    const names = stylesheets.map((file) => namesOf(file).join("\n")).join("\n");
    const components = componentLibraries(dependenciesOf(unit, isApp), hasTailwind);
    return {
      buildTools: buildToolsOf(unit).map(describe),
      componentLibraries: [...components, ...(isApp ? kitsOf(unit) : [])].map(describe),
      css: usesOf(unit, tools.css, true, names).map(describe),
      state: usesOf(unit, tools.state, isApp).map(describe),
      routing: usesOf(unit, tools.routing, isApp).map(describe),
      dataFetching: usesOf(unit, tools.dataFetching, isApp).map(describe),
    };
  };
}

/** The whole project's stack: each tool once for each major in use, and `custom` if nothing else builds. */
export function mergeStacks(
  { units }: Survey,
  stacks: readonly Stack[],
): Stack & { mixedBuild: boolean } {
  const merged = (area: Area): StackItem[] => {
    const items = stacks.flatMap((stack) => stack[area]);
    const versioned = new Set(items.filter((item) => item.package).map(({ name }) => name));
    const configOf = (name: string) => items.find((it) => it.name === name && !it.package)?.config;
    return uniqueBy(
      items.filter((item) => item.package || !versioned.has(item.name)),
      (item) => (item.name === inHouse.name ? `${item.package}` : `${item.name} ${item.major}`),
    ).map((item) => ({ ...item, config: item.config ?? configOf(item.name) }));
  };
  const independent = stacks.flatMap(({ buildTools }) => {
    const names = buildTools.map(({ name }) => name);
    return buildTools.flatMap(({ name, config }) => (isWrapped(name, config, names) ? [] : name));
  });
  const script = units.map((unit) => packageJsonOf(unit)?.buildScript).find(Boolean);
  const custom = script ? [{ name: "custom", config: redact(script).slice(0, 200) }] : [];
  return {
    buildTools: independent.length > 0 ? merged("buildTools") : custom,
    componentLibraries: merged("componentLibraries"),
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
  const paths = unit.files.flatMap(pathsOf);
  const isIndex = (path: string) =>
    stems.some((stem) => path.startsWith(stem) && /\.[jt]sx?$/.test(path));
  return (
    paths.find((path) => path === pathIn(unit.folder, stated)) ?? paths.find(isIndex) ?? unit.folder
  );
}

/** Gives a function that finds the project's own component kits among a package's dependencies. */
function inHouseKits(survey: Survey, apps: readonly Unit[]): (unit: Unit) => Match[] {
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
  return (unit) =>
    npmDependencies(unit).flatMap((dependency) => {
      const { name } = dependency;
      const config = kitName.test(nameOf(name)) && !notAKit.test(name) && locate(name);
      return config ? { tool: inHouse, dependency, config } : [];
    });
}
