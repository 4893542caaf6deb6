import { existsSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "vitest";
import type { Files, Project } from "./project.js";
import { workspaceRoot } from "./run.js";
import { repository } from "./temporary.js";

// The real test runners, where `scripts/install-runners.sh` puts them.

const modules = join(workspaceRoot, ".runners/npm/node_modules");
const conda = join(workspaceRoot, ".runners/conda/bin");
const path = [process.env.PATH, join(modules, ".bin")];

export const debianMavenRepository = "/usr/share/maven-repo";
export const junitJars: string[] = ["/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar"];

/** What has to exist for a runner, where that is more than a program in one of those two folders. */
const needs: Record<string, string[]> = {
  node: [],
  mvn: [`${debianMavenRepository}/org/apache/maven/plugins/maven-surefire-plugin`, ...junitJars],
  gradle: [join(conda, "gradle"), ...junitJars],
};

function isInstalled(runner: string): boolean {
  const folders = [conda, join(modules, ".bin")];
  if (runner === "cargo" || runner === "make")
    folders.push(...(process.env.PATH ?? "").split(delimiter));
  return (
    needs[runner]?.every(existsSync) ?? folders.some((folder) => existsSync(join(folder, runner)))
  );
}

/** `test`, if these runners are installed. Otherwise its tests are skipped aloud, or fail where all are required. */
export function testWith(...runners: string[]): ReturnType<typeof test.skipIf> {
  const missing = runners.filter((runner) => !isInstalled(runner));
  const lack = `${missing.join(" and ")}, which scripts/install-runners.sh installs`;
  if (missing.length > 0 && process.env.PEAKS_TEST_NEEDS_RUNNERS)
    throw new Error(`Missing: ${lack}.`);
  if (missing.length > 0) process.stderr.write(`Skipping the tests that need ${lack}.\n`);
  return test.skipIf(missing.length > 0);
}

const ignored =
  "node_modules target build .gradle .tap .turbo .venv coverage runs Cargo.lock *.egg-info";

/** A repository with the runners on its PATH. One with a `package.json` also has them in `node_modules`. */
export function runnerProject(files: Files): Project {
  const project = repository({ ".gitignore": `${ignored.replaceAll(" ", "\n")}\n`, ...files });
  if (/"(vitest|jest|mocha|ava|tap)/.test(String(files["package.json"])))
    symlinkSync(modules, join(project.root, "node_modules"));
  const { RUSTUP_HOME, CARGO_HOME } = process.env;
  return project.withEnv({
    PATH: [conda, ...path].join(delimiter),
    RUSTUP_HOME,
    CARGO_HOME,
    TURBO_TELEMETRY_DISABLED: "1",
  });
}

/** The text of a `package.json` with these scripts. */
export function manifest(scripts: Record<string, string>, more: object = {}): string {
  return JSON.stringify({ scripts, ...more });
}
