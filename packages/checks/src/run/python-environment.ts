import { spawnSync } from "node:child_process";
import { type Env, exists } from "@peaks/runtime-fs";

// Poetry and Pipenv keep an environment outside the project, under a name made from the project's
// path. In a copy they would make a new, empty one.

/** The arguments with which each says where that is. They make none. */
const askers = { poetry: ["env", "info", "--path"], pipenv: ["--venv"] };

/** Such a tool takes a second to start, and a comparison runs a command several times. */
const answers = new Map<string, string>();

function ask(tool: string, args: string[], cwd: string, env: Env): string {
  const key = `${tool} ${cwd}`;
  if (!answers.has(key) && exists(cwd, ".")) {
    const { status, stdout } = spawnSync(tool, args, {
      cwd,
      env,
      encoding: "utf8",
      timeout: 30_000,
    });
    answers.set(key, status === 0 ? stdout.trim() : "");
  }
  return answers.get(key) ?? "";
}

/** The variables that give a command the environment of the first of these folders that has one. */
export function lentEnvironment(definition: string, folders: readonly string[], env: Env): Env {
  for (const [tool, args] of Object.entries(askers)) {
    for (const folder of definition.includes(`${tool} run `) ? folders : []) {
      const found = ask(tool, args, folder, env);
      // Either of the other two would have the tool pass over the first.
      if (found)
        return {
          VIRTUAL_ENV: found,
          CONDA_DEFAULT_ENV: undefined,
          PIPENV_IGNORE_VIRTUALENVS: undefined,
        };
    }
  }
  return {};
}
