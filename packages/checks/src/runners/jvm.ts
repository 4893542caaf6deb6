import { existsSync, rmSync } from "node:fs";
import { join, parse } from "node:path";
import { memoize, present } from "@peaks/text";
import { filesMatching, watchFiles } from "./fresh-files.js";
import { readJunit } from "./junit.js";
import type { Only } from "./narrow.js";
import type { Runner, TestResult } from "./runner.js";

// Maven and Gradle always write JUnit reports, one for each class, in their module's output folder.

const extensions = { java: "java", kotlin: "kt", groovy: "groovy", scala: "scala" };

/** The reports name a class but no file, so the file is looked for where the conventions put it. */
function read(report: string): Promise<TestResult[]> {
  const module = report.replace(/[\\/](target[\\/]\w+-reports|build[\\/]test-results)[\\/].*/, "");
  const locate = memoize((type: string) =>
    Object.entries(extensions)
      .map(([language, extension]) =>
        join(module, "src/test", language, `${type.replaceAll(".", "/")}.${extension}`),
      )
      .find(existsSync),
  );
  return readJunit(report, ({ classname, name }) => {
    const [outer = "", ...nested] = classname.split("$");
    const file = locate(outer) ?? "";
    const parts = present(...(file ? nested : [classname]), name.replace(/\(\)$/, ""));
    return { file, name: parts.join(" > ") };
  });
}

const jvmSource = /\.(java|kt|groovy|scala)$/;

function classesOf({ files }: Only): string[] {
  return files.filter((file) => jvmSource.test(file)).map((file) => parse(file).name);
}

export const maven: Runner = {
  name: "Maven",
  usedBy: /\bmvnw?\b/,
  runs: jvmSource,
  watch({ command, definition, cwd, only }) {
    if (!/\bmvnw?\b/.test(definition)) return undefined;
    const mayBeEmpty = ["-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"];
    const narrowing = only ? [`-Dtest=${classesOf(only).join()}`, ...mayBeEmpty] : [];
    // The reports tell of a failure, and the later modules are still tested.
    const args = /\bmvnw?\b[^&|;]*$/.test(command)
      ? ["-Dmaven.test.failure.ignore=true", ...narrowing]
      : [];
    return { args, reports: watchFiles(cwd, ["**/target/{surefire,failsafe}-reports/TEST-*.xml"]) };
  },
  read,
  noTests:
    /^(?!.*BUILD FAILURE).*(\] (No tests to run|Tests are skipped)\.|\nTests run: 0, Failures: 0)/s,
};

export const gradle: Runner = {
  name: "Gradle",
  usedBy: /\bgradlew?\b/,
  runs: jvmSource,
  watch({ command, definition, cwd, only }) {
    if (!/\bgradlew?\b/.test(definition)) return undefined;
    const reports = (): string[] => filesMatching(cwd, ["**/build/test-results/**/TEST-*.xml"]);
    // Gradle runs a task again once its output is gone, however the task is reached.
    for (const report of reports()) rmSync(report);
    const narrows = only && /\bgradlew? test$/.test(command);
    return { reports, args: narrows ? classesOf(only).map((name) => `--tests=*${name}`) : [] };
  },
  read,
  noTests:
    /^(?!.*BUILD FAILED).*> Task \S*:test (NO-SOURCE|SKIPPED|UP-TO-DATE)|did not discover any tests/s,
};
