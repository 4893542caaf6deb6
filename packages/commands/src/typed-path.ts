import { resolve } from "node:path";
import { exists } from "@peaks/runtime-fs";
import type { CliContext } from "./command.js";

/** Resolves a typed path from the current folder if it exists there, else from the project root. */
export function typedPath({ cwd, root }: CliContext, path: string): string {
  return resolve(exists(cwd, path) ? cwd : root, path);
}
