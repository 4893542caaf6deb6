import { parseJson } from "@peaks/runtime-fs";
import { present } from "@peaks/text";
import * as v from "valibot";
import type { ProjectFiles } from "../files.js";

const text = v.fallback(v.string(), "");
const table = v.fallback(v.record(v.string(), text), {});
const globs = v.array(v.string());
const inObject = v.pipe(
  v.object({ packages: globs }),
  v.transform(({ packages }) => packages),
);

const Manifest = v.object({
  name: text,
  packageManager: text,
  scripts: table,
  dependencies: table,
  devDependencies: table,
  peerDependencies: table,
  optionalDependencies: table,
  workspaces: v.fallback(v.union([globs, inObject]), []),
  main: v.optional(v.unknown()),
  module: v.optional(v.unknown()),
  exports: v.optional(v.unknown()),
  imports: v.optional(v.unknown()),
  bin: v.optional(v.unknown()),
});
export type Manifest = v.InferOutput<typeof Manifest>;

/** The `package.json` of a folder, or of the one that `prefix` leads to. */
export function readManifest(files: ProjectFiles, prefix = ""): Manifest | undefined {
  const path = `${prefix}package.json`;
  const json = files.read(path);
  return json === undefined ? undefined : parseJson(files.pathOf(path), Manifest, json);
}

/** Each lockfile's package manager, and the command that installs exactly what it names. */
const lockfiles = [
  { file: "pnpm-lock.yaml", manager: "pnpm", install: "pnpm install --frozen-lockfile" },
  { file: "yarn.lock", manager: "yarn", install: "yarn install --frozen-lockfile" },
  { file: "bun.lock", manager: "bun", install: "bun install --frozen-lockfile" },
  { file: "bun.lockb", manager: "bun", install: "bun install --frozen-lockfile" },
  { file: "package-lock.json", manager: "npm", install: "npm ci" },
  { file: "npm-shrinkwrap.json", manager: "npm", install: "npm ci" },
  { file: "pnpm-workspace.yaml", manager: "pnpm" },
];

/** The package manager that the project, or the workspace around it, declares or has a lockfile of. */
export function packageManager(files: ProjectFiles): string {
  for (const prefix of files.ancestors) {
    const declared = readManifest(files, prefix)?.packageManager.match(
      /^(npm|pnpm|yarn|bun)@/,
    )?.[1];
    const manager = declared ?? lockfiles.find(({ file }) => files.has(prefix + file))?.manager;
    if (manager) return manager;
  }
  return "npm";
}

/** The command that installs what the lockfile of a folder names. `prefixes` may lead to one above it. */
export function frozenInstall(
  files: ProjectFiles,
  prefixes: readonly string[],
): string | undefined {
  const own = packageManager(files);
  const isThere = (file: string): boolean => prefixes.some((prefix) => files.has(prefix + file));
  const install = lockfiles.find(({ manager, file }) => manager === own && isThere(file))?.install;
  return own === "yarn" && install && isThere(".yarnrc.yml") ? "yarn install --immutable" : install;
}

/** A project's scripts, and how to run one. */
export interface Scripts {
  table: Manifest["scripts"];
  /** Those that do something, and whose name needs no quoting. */
  names: string[];
  manager: string;
  run(name: string, flags?: string): string;
}

export function scriptsOf(files: ProjectFiles, { scripts: table }: Manifest): Scripts {
  const manager = packageManager(files);
  const isReal = (name: string): boolean => !!table[name] && !/no test specified/.test(table[name]);
  return {
    table,
    manager,
    names: Object.keys(table).filter((name) => /^[\w:.@/-]+$/.test(name) && isReal(name)),
    run: (name, flags) =>
      present(`${manager} run ${name}`, flags && manager === "npm" && "--", flags).join(" "),
  };
}

/** The names of the scripts that one simple command runs, such as `lint` for `pnpm lint`. */
export function scriptsRunBy(command: string, scripts: Manifest["scripts"]): string[] {
  const words = command.split(/[\s"']+/).map((word) => word.replace(/^(npm|pnpm|yarn):/, ""));
  const launchers = /^(npm|pnpm|yarn|jlpm|bun|run-[sp]|npm-run-all2?|concurrently|nr|--run)$/;
  if (!words.some((word) => launchers.test(word))) return [];
  const isCalled = (name: string): boolean =>
    words.some(
      (word) => word === name || (/:\*+$/.test(word) && name.startsWith(word.replace(/\*+$/, ""))),
    );
  return Object.keys(scripts).filter((name) => /^[\w:.@/-]+$/.test(name) && isCalled(name));
}
