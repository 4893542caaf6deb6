import * as v from "valibot";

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
