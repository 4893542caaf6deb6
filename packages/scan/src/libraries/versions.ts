import { exists, orWarn, readText } from "@peaks/runtime-fs";
import { redact, unique } from "@peaks/text";
import * as v from "valibot";
import { parentOf, pathIn, upFrom } from "../files/paths.js";
import type { Catalogs, Dependency, Manifest } from "../manifests/manifest.js";
import { CatalogFields, catalogsOf, packageJsonIn } from "../manifests/manifest.js";
import { majorOf, pinsMajor } from "./majors.js";

export interface ResolvedVersion {
  version: string;
  /** `null` when neither the range nor an installed copy tells. */
  major: number | null;
}

export type Resolve = (manifest: Manifest, dependency: Dependency) => ResolvedVersion;

const isCatalogued = ({ version }: Dependency): boolean => version.startsWith("catalog:");

/** The catalogs that these manifests may refer to, each with its folder. */
async function readCatalogs(root: string, manifests: readonly Manifest[], warnings: string[]) {
  const found = manifests.map(({ path, catalogs = {} }): [string, Catalogs] => [path, catalogs]);
  const users = manifests.filter(({ dependencies }) => dependencies.some(isCatalogued));
  const paths = unique(users.flatMap(({ path }) => upFrom(parentOf(path))))
    .flatMap((folder) => [pathIn(folder, "pnpm-workspace.yaml"), pathIn(folder, ".yarnrc.yml")])
    .filter((path) => exists(root, path));
  for (const path of paths) {
    const { parseYaml } = await import("@peaks/runtime-fs/yaml");
    const schema = v.nullish(CatalogFields, {});
    const read = () => parseYaml(path, schema, readText(root, path) ?? "", { values: "keywords" });
    found.push([path, orWarn(warnings, () => catalogsOf(read())) ?? {}]);
  }
  return found.map(([path, catalogs]) => ({ folder: parentOf(path), catalogs }));
}

/** Gives a function that resolves the `catalog:`, `workspace:` and open versions of these manifests. */
export async function versionResolver(
  root: string,
  manifests: readonly Manifest[],
  warnings: string[],
): Promise<Resolve> {
  const shared = await readCatalogs(root, manifests, warnings);
  const members = new Map(manifests.toReversed().map(({ name, version }) => [name, version]));
  const declared = (folders: string[], dependency: Dependency): string | undefined => {
    const { name, version } = dependency;
    if (isCatalogued(dependency)) {
      const catalog = version.slice("catalog:".length).trim() || "default";
      const nearestFirst = folders.flatMap((folder) => shared.filter((it) => it.folder === folder));
      return nearestFirst.map(({ catalogs }) => catalogs[catalog]?.[name]).find(Boolean);
    }
    if (!version.startsWith("workspace:") && version !== "*") return version;
    return members.get(name) ?? version.replace("workspace:", "");
  };
  return ({ path, ecosystem }, dependency) => {
    const folders = upFrom(parentOf(path));
    const known = declared(folders, dependency);
    if (!known) warnings.push(`No catalog has the ${dependency.name} that ${path} names.`);
    const version = known ?? dependency.version;
    // A range that spans majors says less than the copy that is installed.
    const isOpen = ecosystem === "npm" && !pinsMajor(version) && !members.has(dependency.name);
    const [copy] = (isOpen ? folders : []).flatMap((folder) =>
      packageJsonIn(root, pathIn(folder, `node_modules/${dependency.name}`)),
    );
    return { version: redact(version), major: majorOf(copy?.version ?? version) };
  };
}
