import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Env, findProgram } from "@peaks/runtime-fs";
import { quote } from "@peaks/text";
import { tapped } from "../runners/tapped.js";
import { mayUseTool } from "../runners/tools.js";
import { binOf, preloadOf, type TapSettings } from "./tap-place.js";

/** Puts a stand-in for a program on the tap's PATH. `settings` are variables for it, as a shell takes them. */
function writeShim(folder: string, name: string, words: string[], settings = ""): void {
  const [path, line] = [join(binOf(folder), name), words.map(quote).join(" ")];
  if (process.platform === "win32") writeFileSync(`${path}.cmd`, `@${line} %*\r\n`);
  else writeFileSync(path, `#!/bin/sh\n${settings} exec ${line} "$@"\n`, { mode: 0o755 });
}

/**
 * Sets up the tap in an empty folder, and gives the environment that leads through it. Every Node
 * process then loads it first, and stand-ins for the other runners come first on the PATH. So it
 * meets a runner however deep in a script that starts, and no file of the project changes.
 */
export function installTap(
  folder: string,
  env: Env,
  settings: TapSettings,
  definition: string,
): Env {
  const [preload, tap] = [join(folder, "preload.cjs"), JSON.stringify(settings.tap)];
  const place = JSON.stringify({ ...settings, folder });
  mkdirSync(binOf(folder), { recursive: true });
  writeFileSync(preload, `require(${tap}).inNode(${place});\n`);
  writeFileSync(join(folder, "program.cjs"), `require(${tap}).asProgram(${place});\n`);

  const programs = settings.reports ? tapped.flatMap(({ program }) => program ?? []) : [];
  for (const name of [...programs, "pnpm"].filter((each) => findProgram(env, each)))
    writeShim(folder, name, [process.execPath, join(folder, "program.cjs"), name]);
  const preloads = settings.reports || mayUseTool.test(definition);
  // A script that sets NODE_OPTIONS drops the preload, so a stand-in for `node` brings it back.
  const mayLose = preloads && process.platform !== "win32" && /NODE_OPTIONS/.test(definition);
  const node = mayLose && findProgram(env, "node");
  if (node)
    writeShim(folder, "node", [node], `NODE_OPTIONS="$NODE_OPTIONS "${quote(preloadOf(folder))}`);

  const pathKey = Object.keys(env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
  return {
    ...env,
    [pathKey]: `${binOf(folder)}${delimiter}${env[pathKey] ?? ""}`,
    NODE_OPTIONS: preloads
      ? `${env.NODE_OPTIONS ?? ""} ${preloadOf(folder)}`.trim()
      : env.NODE_OPTIONS,
  };
}
