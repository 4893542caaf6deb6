import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Agent, shopFiles } from "./agent.js";
import { type Files, Project } from "./project.js";

/** A temporary folder with these files, deleted when the test ends. */
export function folder(files: Files = {}): Project {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "peaks-")));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  return new Project(root).write(files);
}

/** A temporary git repository on `main`, with these files in its first commit. */
export function repository(files: Files = {}): Project {
  const project = folder(files);
  project.git("init", "--quiet", "--initial-branch=main");
  project.commit("first");
  return project;
}

export function shop(files: Files = {}): Project {
  return repository({ ...shopFiles, ...files });
}

/** An agent that has worked a request in a new shop up to a step. */
export async function agentAt(step: string, ...flags: string[]): Promise<Agent> {
  return (await Agent.start(shop(), ...flags)).until(step);
}
