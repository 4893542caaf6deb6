import { attempt, type Checks, PeaksError, parseJson } from "@peaks/runtime-fs";
import * as v from "valibot";
import type { ProjectFiles } from "./files.js";

const table = v.fallback(v.record(v.string(), v.fallback(v.string(), "")), {});
const Manifest = v.object({
  packageManager: v.fallback(v.string(), ""),
  scripts: table,
  devDependencies: table,
});

export function readManifest(
  files: ProjectFiles,
  prefix = "",
): v.InferOutput<typeof Manifest> | undefined {
  const path = `${prefix}package.json`;
  const text = files.read(path);
  return text === undefined ? undefined : parseJson(path, Manifest, text);
}

const lockfiles = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
  "pnpm-workspace.yaml": "pnpm",
};

/** The package manager that the project, or the workspace around it, declares or has a lockfile of. */
export function packageManager(files: ProjectFiles): string {
  for (const prefix of files.ancestors) {
    const declared = /^(npm|pnpm|yarn|bun)@/.exec(
      readManifest(files, prefix)?.packageManager ?? "",
    );
    const locked = Object.entries(lockfiles).find(([name]) => files.has(prefix + name));
    const manager = declared?.[1] ?? locked?.[1];
    if (manager) return manager;
  }
  return "npm";
}

const scriptNames = {
  typecheck: ["typecheck", "type-check", "check-types", "check:types", "test:types", "tsc"],
  lint: ["lint"],
  test: ["test", "test:unit"],
  coverage: ["coverage", "test:coverage", "test:cov"],
};

const runners = [
  {
    name: "vitest",
    changed: "--changed {base} --passWithNoTests",
    coverage: "--coverage --coverage.reporter=lcovonly",
    coverageNeeds: /^@vitest\/coverage-/,
  },
  {
    name: "jest",
    changed: "--changedSince={base} --passWithNoTests",
    coverage: "--coverage --coverageReporters=lcovonly",
    coverageNeeds: /^jest$/,
  },
];

/** The checks among a `package.json`'s scripts. */
export function nodeChecks(files: ProjectFiles): Checks {
  const manifest = readManifest(files);
  if (!manifest) return {};
  const manager = packageManager(files);
  const find = (names: string[]): string | undefined =>
    names.find(
      (name) => manifest.scripts[name] && !/no test specified/.test(manifest.scripts[name]),
    );
  const run = (names: string[]): string | undefined => {
    const name = find(names);
    return name && `${manager} run ${name}`;
  };
  const test = run(scriptNames.test);
  const script = manifest.scripts[find(scriptNames.test) ?? ""] ?? "";
  // Flags reach the runner only if it is the script's one command, and a coverage threshold would
  // fail on a part of the suite.
  const runner = runners.find(({ name }) => new RegExp(`^${name}( [^&|;]*)?$`).test(script));
  const withFlags = (flags: string): string => `${test}${manager === "npm" ? " --" : ""} ${flags}`;
  const plain = !script.includes("--coverage") && !script.includes("--passWithNoTests");
  const covers = Object.keys(manifest.devDependencies).some((name) =>
    runner?.coverageNeeds.test(name),
  );
  return {
    typecheck: run(scriptNames.typecheck),
    lint: run(scriptNames.lint),
    test,
    testChanged: runner && plain ? withFlags(runner.changed) : undefined,
    coverage: runner && covers && plain ? withFlags(runner.coverage) : run(scriptNames.coverage),
  };
}

/** The check scripts that a later text of a `package.json` has changed or dropped. */
export function alteredScripts(path: string, before: string, after: string): string[] {
  const [old = {}, fresh = {}] = [before, after].map((text) => {
    const manifest = attempt(() => parseJson(path, Manifest, text));
    return manifest instanceof PeaksError ? {} : manifest.scripts;
  });
  return [...scriptNames.typecheck, ...scriptNames.lint, ...scriptNames.test]
    .filter(
      (name) => old[name] && old[name] !== fresh[name] && !/no test specified/.test(old[name]),
    )
    .map(
      (name) =>
        `The ${name} script in ${path} changed from \`${old[name]}\` to \`${fresh[name] ?? ""}\`.`,
    );
}
