import { resolve } from "node:path";
import { exists } from "@peaks/runtime-fs";
import type { CliContext } from "./command.js";

/** The file that a typed path means: from where the user stands, else from the root, as peaks prints paths. */
export function typedPath({ cwd, root }: CliContext, path: string): string {
  return resolve(exists(cwd, path) ? cwd : root, path);
}
