import { exists, orAbsent, parseJson, readText } from "@peaks/runtime-fs";
import * as v from "valibot";
import { pathIn } from "../files/paths.js";

/** npm's four kinds of dependency. Other ecosystems are mapped onto them. */
export const scopes = [
  "dependencies",
  "peerDependencies",
  "optionalDependencies",
  "devDependencies",
] as const;
export type Scope = (typeof scopes)[number];

export type Ecosystem =
  | "npm"
  | "go"
  | "cargo"
  | "pypi"
  | "maven"
  | "rubygems"
  | "composer"
  | "nuget"
  | "hex"
  | "pub"
  | "other";

export interface Dependency {
  name: string;
  /** As declared: a range, `catalog:` or `workspace:`. `*` if none is given. */
  version: string;
  scope: Scope;
}

/** What a manifest says, in any ecosystem. */
export interface Declared {
  dependencies: Dependency[];
  name?: string;
  version?: string;
  description?: string;
  /** The version of its language or runtime, such as `Go 1.22`. */
  runtime?: string;
  isPrivate?: boolean;
  /** Globs for the members of the workspace that it heads. */
  workspaces?: string[];
  /** Versions that members refer to, by catalog name and then by package. */
  catalogs?: Catalogs;
  buildScript?: string;
  /** The file that importers get. */
  entry?: string;
  /** Whether it installs a program. */
  hasBin?: boolean;
  /** Whether it is laid out for other packages to import. */
  isImportable?: boolean;
}

export type Catalogs = Record<string, Record<string, string> | undefined>;

export interface Manifest extends Declared {
  path: string;
  ecosystem: Ecosystem;
  /** It cannot be read, and so declares nothing. */
  isBroken?: true;
}

export type Parser = (path: string, text: string) => Declared;

/** A key that the scan can do without when it holds something unexpected. */
export function lenient<S extends v.GenericSchema>(schema: S) {
  return v.fallback(v.optional(schema), undefined);
}

export function declare(scope: Scope, versions: Record<string, string> = {}): Dependency[] {
  return Object.entries(versions).map(([name, version]) => ({
    name,
    version: version.trim() || "*",
    scope,
  }));
}

const text = lenient(v.string());
const globs = v.array(v.string());
const versions = v.nullish(v.record(v.string(), v.fallback(v.string(), "*")), {});

/** How pnpm, Bun and Yarn declare shared versions. */
export const CatalogFields = v.object({
  catalog: versions,
  catalogs: v.nullish(v.record(v.string(), versions), {}),
});

export function catalogsOf({ catalog, catalogs }: v.InferOutput<typeof CatalogFields>): Catalogs {
  return { ...catalogs, default: { ...catalogs.default, ...catalog } };
}

/** The long form of `workspaces`. Bun keeps its catalogs in it. */
const Workspaces = v.object({ packages: v.optional(globs), ...CatalogFields.entries });

const PackageJson = v.object({
  name: text,
  version: text,
  description: text,
  private: lenient(v.boolean()),
  engines: lenient(v.object({ node: text })),
  source: text,
  module: text,
  main: text,
  types: text,
  exports: v.optional(v.unknown()),
  bin: v.optional(v.unknown()),
  scripts: lenient(v.object({ build: text })),
  workspaces: lenient(v.union([globs, Workspaces])),
  dependencies: versions,
  devDependencies: versions,
  peerDependencies: versions,
  optionalDependencies: versions,
  ...CatalogFields.entries,
});

/** The first path in an `exports` map, however deep its conditions go. */
function firstExport(exports: unknown): string | undefined {
  if (typeof exports === "string") return exports;
  return exports instanceof Object ? Object.values(exports).map(firstExport)[0] : undefined;
}

export function parsePackageJson(path: string, content: string): Declared {
  const json = parseJson(path, PackageJson, content);
  const { packages, catalog, catalogs }: Partial<v.InferOutput<typeof Workspaces>> =
    (Array.isArray(json.workspaces) ? { packages: json.workspaces } : json.workspaces) ?? {};
  return {
    name: json.name,
    version: json.version,
    description: json.description,
    runtime: json.engines?.node && `Node ${json.engines.node}`,
    isPrivate: json.private,
    dependencies: scopes.flatMap((scope) => declare(scope, json[scope])),
    workspaces: packages,
    catalogs: catalogsOf({
      catalog: { ...json.catalog, ...catalog },
      catalogs: { ...json.catalogs, ...catalogs },
    }),
    buildScript: json.scripts?.build,
    entry: json.source ?? firstExport(json.exports) ?? json.module ?? json.main,
    hasBin: Boolean(json.bin),
    // `npm init` gives every package a `main`, so that alone says nothing.
    isImportable: Boolean(json.exports ?? json.module ?? json.types),
  };
}

/** A folder's `package.json`, if it has a sound one. */
export function packageJsonIn(root: string, folder: string): Manifest[] {
  const path = pathIn(folder, "package.json");
  const read = () => parsePackageJson(path, readText(root, path) ?? "");
  const declared = exists(root, path) && orAbsent(read);
  return declared ? [{ ...declared, path, ecosystem: "npm" }] : [];
}

// PHP writes an empty map as `[]`.
const phpVersions = lenient(versions);
const ComposerJson = v.object({ name: text, require: phpVersions, "require-dev": phpVersions });

export function parseComposerJson(path: string, content: string): Declared {
  const json = parseJson(path, ComposerJson, content);
  const all = [
    ...declare("dependencies", json.require),
    ...declare("devDependencies", json["require-dev"]),
  ];
  return { name: json.name, dependencies: all.filter(({ name }) => name.includes("/")) };
}
