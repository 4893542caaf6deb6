import { type Env, findProgram } from "@peaks/runtime-fs";

const sayings = [
  /: No module named pytest\s*$|^error: (Failed to spawn|no such command): |^Command not found: /m,
  /^'.+' is not recognized as an internal or external command/m,
];

/** Whether the output of a command line says that a program is missing. Its exit status may be only 1. */
export function saysProgramIsMissing(line: string, output: readonly string[], env: Env): boolean {
  const text = output.join("\n");
  if (sayings.some((saying) => saying.test(text))) return true;
  // cmd.exe says so in the user's language, in two lines that quote the name.
  const name = env.PATHEXT && /^[\w-]+(?= |$)/.exec(line)?.[0];
  if (!name || output.length > 3) return false;
  return new RegExp(`['"]${name}['"]`).test(text) && !findProgram(env, name);
}
