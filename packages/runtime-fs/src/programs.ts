import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import type { Env } from "./context.js";

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Each place where the PATH would look for a name. */
export function onPath(env: Env, name: string): string[] {
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, name));
}

/** The program that a shell would run for a name, if there is one. */
export function findProgram(env: Env, name: string): string | undefined {
  // On Windows only a file with one of these endings is a program: `npm.cmd`, and not `npm` beside it.
  const endings = env.PATHEXT?.toLowerCase().split(";").filter(Boolean) ?? [""];
  const hasEnding = endings.some((ending) => name.toLowerCase().endsWith(ending));
  return onPath(env, name)
    .flatMap((path) => (hasEnding ? path : endings.map((ending) => path + ending)))
    .find(isProgram);
}
