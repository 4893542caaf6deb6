import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { type Files, folder, type Project, peaksBin, repository } from "@peaks/testkit";
import { onTestFinished } from "vitest";
import type { Driver } from "./drivers.js";
import { PROMPT, startModel } from "./model.js";

/** A project whose environment is empty but for a scratch HOME and `peaks` on the PATH. */
export function machine(files: Files): Project {
  const home = folder({
    "bin/peaks": `#!/bin/sh\nexec "${process.execPath}" "${peaksBin}" "$@"\n`,
    "tmp/.keep": "",
  }).root;
  chmodSync(join(home, "bin/peaks"), 0o755);
  const path = [join(home, "bin"), dirname(process.execPath), "/usr/bin", "/bin"].join(":");
  const project = repository(files);
  return Object.assign(project, {
    env: { HOME: home, TMPDIR: join(home, "tmp"), PATH: path, SHELL: "/bin/bash", LANG: "C.UTF-8" },
  });
}

export function homeOf(project: Project): Project {
  return project.at(relative(project.root, String(project.env.HOME)));
}

/** Starts a new conversation in a host, and waits for its first question to the model. */
export async function converse(driver: Driver, project: Project, ...flags: string[]) {
  const { url, main, sub } = await startModel();
  const {
    command: [program = "", ...args],
    env,
  } = driver.launch(url, PROMPT);
  const child = spawn(program, [...args, ...flags], {
    cwd: project.root,
    env: { ...project.env, ...env, PWD: project.root },
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (chunk) => {
      output += chunk;
    });
  const ended = once(child, "exit").then(() => {
    main.receive();
    sub.receive();
  });
  onTestFinished(async () => {
    if (child.exitCode === null && child.pid) process.kill(-child.pid, "SIGKILL");
    await ended;
  });
  if (!(await main.isAsked())) throw new Error(`The host asked the model nothing:\n${output}`);
  return Object.assign(main, { sub, output: () => output });
}
