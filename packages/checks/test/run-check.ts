import { readTree } from "@peaks/git";
import { readConfig } from "@peaks/runtime-fs";
import type { Project } from "@peaks/testkit";
import { workingFiles } from "../src/find/files.js";
import { findProjects } from "../src/find/projects.js";
import { Checker } from "../src/run/checker.js";
import { markDelivered } from "../src/run/control.js";
import { runPaths } from "../src/run/records.js";

/** Really runs one of a project's checks. `results` has a line for each test, sorted. */
export async function runCheck(project: Project, name = "test") {
  const config = readConfig(project.root);
  const projects = await findProjects(workingFiles(project), config);
  const check = projects.flatMap(({ checks }) => checks).find((each) => each.name === name)!;
  const checker = new Checker(project, readTree(project), {
    owner: "test",
    config,
    projects,
    until: Infinity,
    codeOf: () => "0-0",
    logOf: () => ".peaks/_runtime/check.log",
  });
  const run = await checker.result({ ...checker.taskOf(check), isReusable: false });
  if ("unfinished" in run) throw new Error(`The run is ${run.unfinished}.`);
  markDelivered(project.root, [run]);
  const lines = run.tests ? project.read(runPaths.results(run.id)).split("\n").filter(Boolean) : [];
  return {
    ...run,
    results: lines
      .map((line) => JSON.parse(line))
      .map(({ status, file, name }) => `${status} ${file} > ${name}`)
      .sort(),
    logText: run.log ? project.read(run.log) : "",
  };
}
