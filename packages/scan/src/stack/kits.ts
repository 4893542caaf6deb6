import { isComponent } from "../files/languages.js";
import { nameOf, pathIn } from "../files/paths.js";
import { readSource } from "../files/source.js";
import type { Versions } from "../libraries/versions.js";
import type { Manifest } from "../manifests/manifest.js";
import type { Survey, Unit } from "../survey.js";
import { packageJsonOf, sourceOf } from "../survey.js";
import type { StackItem } from "./detect.js";
import { tools } from "./tools.js";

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
export function inHouseKits(
  survey: Survey,
  apps: readonly Unit[],
  versions: Versions,
): StackItem[] {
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
  return apps
    .flatMap((unit) => packageJsonOf(unit) ?? [])
    .flatMap((manifest) =>
      manifest.dependencies.flatMap((dependency) => {
        const { name } = dependency;
        const config = kitName.test(nameOf(name)) && !notAKit.test(name) && locate(name);
        if (!config) return [];
        const { version, major } = versions.resolve(manifest, dependency);
        return { name: "in-house", package: name, version, major: major ?? undefined, config };
      }),
    );
}
