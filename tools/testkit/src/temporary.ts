import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { Agent, pinSource, shopFiles } from "./agent.js";
import { type Files, Project } from "./project.js";
import { peaksBin } from "./run.js";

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
  const { "test/run.sh": script, ".gitignore": ignored } = files;
  return repository({
    ...shopFiles,
    ...files,
    ...(script !== undefined && { "test/run.sh": `${pinSource}${script}` }),
    ...(ignored !== undefined && { ".gitignore": `pinned\n${ignored}` }),
  });
}

/** An agent that has worked a request in a new shop up to a step. */
export async function agentAt(step: string, ...flags: string[]): Promise<Agent> {
  return (await Agent.start(shop(), ...flags)).until(step);
}

/**
 * The arguments that have Node run the CLI bound by permissions. They do not bind root, who gives
 * the project, its HOME and a copy of the CLI to the user `nobody`.
 */
export function unprivileged({ root, env }: Project): string[] {
  if (process.getuid?.() !== 0) return [peaksBin];
  if (!env.HOME?.startsWith(fs.realpathSync(tmpdir()))) throw new Error("HOME must be temporary.");
  const cli = folder({ "nobody.cjs": "process.setuid(65534);\n" }).root;
  fs.cpSync(dirname(peaksBin), join(cli, "dist"), { recursive: true });
  execFileSync("chown", ["-R", "65534", root, cli, env.HOME]);
  return ["-r", join(cli, "nobody.cjs"), join(cli, "dist/peaks.cjs")];
}
