import type { Checks, Config } from "@peaks/runtime-fs";
import type { ProjectFiles } from "./files.js";
import { makeRule } from "./make.js";
import { nodeChecks } from "./node-project.js";
import { pythonChecks } from "./python-project.js";

export const checkNames = ["typecheck", "lint", "test", "testChanged", "coverage"] as const;

type Detector = (files: ProjectFiles) => Checks;

const when =
  (markers: string[], checks: (files: ProjectFiles) => Checks): Detector =>
  (files) =>
    markers.some(files.has) ? checks(files) : {};

function wrapper(files: ProjectFiles, script: string, program: string): string {
  if (!files.has(script)) return program;
  return process.platform === "win32" ? script : `sh ${script}`;
}

const gradleFiles = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

const detectors: Detector[] = [
  nodeChecks,
  when(["go.mod"], () => ({ lint: "go vet ./...", test: "go test ./..." })),
  when(["Cargo.toml"], () => ({ test: "cargo test --workspace" })),
  pythonChecks,
  when(["pom.xml"], (files) => ({ test: `${wrapper(files, "mvnw", "mvn")} -B test` })),
  when(gradleFiles, (files) => ({ test: `${wrapper(files, "gradlew", "gradle")} test` })),
];

/** The checks that a project's files imply. One in several languages must pass them in each. */
function detectChecks(files: ProjectFiles): Checks {
  const found = detectors.map((detect) => detect(files));
  const tested = found.filter((checks) => checks.test);
  const join = (commands: (string | undefined)[]): string | undefined =>
    commands.filter(Boolean).join(" && ") || undefined;
  const hasChanged = tested.some((checks) => checks.testChanged);
  return {
    typecheck: join(found.map((checks) => checks.typecheck)),
    lint: join(found.map((checks) => checks.lint)),
    test: join(tested.map((checks) => checks.test)) ?? (makeRule(files, "test") && "make test"),
    testChanged: hasChanged ? join(tested.map((each) => each.testChanged ?? each.test)) : undefined,
    coverage: found.find((checks) => checks.coverage)?.coverage,
  };
}

/** The project's checks: those configured or, with no `checks` key, those detected. */
export function findChecks(files: ProjectFiles, config: Config): Checks {
  const checks = config.checks ?? detectChecks(files);
  return Object.fromEntries(Object.entries(checks).filter(([, command]) => command?.trim()));
}
