import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Env, findProgram } from "@peaks/runtime-fs";
import { quote } from "@peaks/text";
import { tapped } from "../runners/all.js";
import { mayUseTool } from "../runners/tools.js";
import { binOf, preloadOf, type TapSettings } from "./tap-place.js";

function writeShim(folder: string, name: string, line: string): void {
  if (process.platform === "win32")
    writeFileSync(join(binOf(folder), `${name}.cmd`), `@${line} %*\r\n`);
  else writeFileSync(join(binOf(folder), name), `#!/bin/sh\n${line} "$@"\n`, { mode: 0o755 });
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

  const exec = process.platform === "win32" ? "" : "exec ";
  const programs = [
    ...(settings.reports ? tapped.flatMap(({ program }) => program ?? []) : []),
    "pnpm",
  ];
  for (const name of programs.filter((each) => findProgram(env, each)))
    writeShim(
      folder,
      name,
      exec + [process.execPath, join(folder, "program.cjs"), name].map(quote).join(" "),
    );
  const preloads = settings.reports || mayUseTool.test(definition);
  // A script that sets NODE_OPTIONS drops the preload, so a stand-in for `node` brings it back.
  const node = preloads && exec && /NODE_OPTIONS/.test(definition) && findProgram(env, "node");
  if (node)
    writeShim(
      folder,
      "node",
      `NODE_OPTIONS="$NODE_OPTIONS "${quote(preloadOf(folder))} exec ${quote(node)}`,
    );

  const pathKey = Object.keys(env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
  return {
    ...env,
    [pathKey]: `${binOf(folder)}${delimiter}${env[pathKey] ?? ""}`,
    NODE_OPTIONS: preloads
      ? `${env.NODE_OPTIONS ?? ""} ${preloadOf(folder)}`.trim()
      : env.NODE_OPTIONS,
  };
}
