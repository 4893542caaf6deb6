import * as v from "valibot";
import type { Declared } from "./manifest.js";
import { declare, lenient } from "./manifest.js";
import { parseToml, VersionTable } from "./toml.js";

const table = v.optional(VersionTable);
const Tables = v.object({
  dependencies: table,
  "dev-dependencies": table,
  "build-dependencies": table,
});

const CargoToml = v.object({
  ...Tables.entries,
  package: lenient(v.object({ name: v.string() })),
  target: v.optional(v.record(v.string(), Tables), {}),
  workspace: v.optional(v.object({ members: lenient(v.array(v.string())), dependencies: table })),
});

export function parseCargoToml(path: string, text: string): Declared {
  const toml = parseToml(path, CargoToml, text);
  return {
    name: toml.package?.name,
    workspaces: toml.workspace?.members,
    catalogs: { default: toml.workspace?.dependencies },
    dependencies: [toml, ...Object.values(toml.target)].flatMap((tables) => [
      ...declare("dependencies", tables.dependencies),
      ...declare("devDependencies", tables["dev-dependencies"]),
      ...declare("devDependencies", tables["build-dependencies"]),
    ]),
  };
}
