import { parseToml } from "@peaks/runtime-fs/toml";
import * as v from "valibot";
import { type Declared, declare, lenient } from "./manifest.js";

/** What Cargo, Poetry and Python's own `[project]` all say of a package. */
export const about = {
  name: lenient(v.string()),
  version: lenient(v.string()),
  description: lenient(v.string()),
};

const Detailed = v.object({ version: lenient(v.string()), workspace: lenient(v.boolean()) });

/** A table of `name = "1.2"` or `name = { version = "1.2" }`, as Cargo, Poetry and Pipenv have. */
const VersionTable: v.GenericSchema<unknown, Record<string, string>> = v.record(
  v.string(),
  v.union([
    v.string(),
    v.pipe(
      Detailed,
      // Cargo's workspace versions are a catalog in all but name.
      v.transform(({ version, workspace }) => version ?? (workspace ? "catalog:" : "*")),
    ),
  ]),
);

export const versionTable = v.optional(VersionTable);

const Tables = v.object({
  dependencies: versionTable,
  "dev-dependencies": versionTable,
  "build-dependencies": versionTable,
});

const CargoToml = v.object({
  ...Tables.entries,
  package: lenient(v.object({ ...about, edition: lenient(v.string()) })),
  target: v.optional(v.record(v.string(), Tables), {}),
  workspace: v.optional(
    v.object({ members: lenient(v.array(v.string())), dependencies: versionTable }),
  ),
});

export function parseCargoToml(path: string, text: string): Declared {
  const toml = parseToml(path, CargoToml, text);
  const { edition, ...own } = toml.package ?? {};
  return {
    ...own,
    runtime: edition && `Rust ${edition}`,
    workspaces: toml.workspace?.members,
    catalogs: { default: toml.workspace?.dependencies },
    dependencies: [toml, ...Object.values(toml.target)].flatMap((tables) => [
      ...declare("dependencies", tables.dependencies),
      ...declare("devDependencies", tables["dev-dependencies"]),
      ...declare("devDependencies", tables["build-dependencies"]),
    ]),
  };
}
