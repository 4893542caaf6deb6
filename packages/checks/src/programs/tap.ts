// This runs inside the processes of a check, as a program of its own. See `installTap`.
import * as fs from "node:fs";
import { delimiter, join, sep } from "node:path";
import { findProgram, isWithin, layout, listFolders } from "@peaks/runtime-fs";
import { binOf, CALL, FAILED, preloadOf, type TapPlace } from "../run/tap-place.js";
import { nodeTest } from "../runners/node-test.js";
import { type Call, linesOf, type Rewrite, type Runner } from "../runners/runner.js";
import { tapped } from "../runners/tapped.js";
import { tools } from "../runners/tools.js";
import { avaListener } from "./ava-listener.js";
import { mochaReporter } from "./mocha-reporter.js";
import { nodeChild, nodeReporter } from "./node-reporter.js";
import { tapeListener } from "./tape-listener.js";

/** In Codex's sandbox Node takes a pipe for an unknown device, and drops whatever is written to it. */
function mendOutput(): void {
  if (!process.env.CODEX_SANDBOX_NETWORK_DISABLED) return;
  for (const [index, stream] of [process.stdout, process.stderr].entries()) {
    if (stream.constructor.name !== "Writable") continue;
    stream._write = (chunk, _encoding, done) => {
      fs.writeFileSync(index + 1, chunk);
      done();
    };
  }
}

/** What the modules that `Call.plugin` makes export. */
export const plugins: Record<Parameters<Call["plugin"]>[0], (report: string) => unknown> = {
  avaListener,
  mochaReporter,
  nodeReporter,
  tapeListener,
  nodeChild(report) {
    mendOutput();
    nodeChild(report);
  },
};

function pathWithout(folder: string): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.filter((each) => each !== binOf(folder)).join(delimiter);
}

/** Takes the tap out of the environment, so that a runner which the tests start is left alone. */
function leave({ folder }: TapPlace): void {
  const { env } = process;
  env.PATH = pathWithout(folder);
  env.NODE_OPTIONS = (env.NODE_OPTIONS ?? "").replaceAll(preloadOf(folder), "").trim();
  if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;
  delete env.BUN_OPTIONS;
  delete env.PYTEST_ADDOPTS;
}

/** Has this process exit with 0, and notes beside its report if it would not have. */
function hideFailure(report: string): void {
  const emit = process.emit.bind(process);
  // Runners set their status in listeners of their own, so this comes after all of those.
  Object.assign(process, {
    emit(...args: Parameters<typeof emit>) {
      const hadListeners = emit(...args);
      if (String(args[0]) !== "exit" || !process.exitCode) return hadListeners;
      fs.writeFileSync(report + FAILED, "");
      process.exitCode = 0;
      return hadListeners;
    },
  });
}

/** Has a runner rewrite its call, and notes that a report is due. */
function intercept(
  place: TapPlace,
  runner: Omit<Runner, "read"> | undefined,
  args: string[],
): (Rewrite & { report: string }) | undefined {
  const cwd = process.cwd();
  const isOurs = isWithin(place.top, cwd) && !process.env.PYTEST_CURRENT_TEST;
  if (!runner || !place.reports || !isOurs) return undefined;
  const report = join(place.folder, `${Date.now()}-${process.pid}`);
  const plugin: Call["plugin"] = (name) => {
    const file = `${report}.${name}.cjs`;
    const made = `require(${JSON.stringify(__filename)}).plugins.${name}(${JSON.stringify(report)})`;
    fs.writeFileSync(file, `module.exports = ${made};\n`);
    return file;
  };
  if (!runner.rewrite?.({ args, report, plugin })) return undefined;
  // The tests in a work definition's worktree are that one's own.
  const hasWorktrees = listFolders(cwd, layout.worktrees).length > 0;
  const whole = (hasWorktrees && runner.avoid?.(args, cwd, layout.worktrees)) || args;
  const narrowed = place.only ? runner.narrow?.(args, cwd, place.only) : whole;
  const rewrite = narrowed && runner.rewrite({ args: narrowed, report, plugin });
  // None of the wanted tests is this call's.
  if (!rewrite) process.exit(0);
  if (place.keepsGoing) hideFailure(report);
  fs.writeFileSync(report + CALL, JSON.stringify({ runner: runner.name, cwd }));
  leave(place);
  return { ...rewrite, report };
}

/** Runs a program in this one's place, and gives its exit status. */
function hand(
  program: string,
  args: string[],
  output: ("inherit" | number)[] = ["inherit", "inherit"],
): number {
  // Windows starts a batch file only through its shell, for which cross-spawn knows how to quote.
  const spawnSync: typeof import("node:child_process").spawnSync =
    process.platform === "win32"
      ? require("cross-spawn").sync
      : process.getBuiltinModule("node:child_process").spawnSync;
  return spawnSync(program, args, { stdio: ["inherit", ...output] }).status ?? 1;
}

/** Runs first in every Node process of a check. */
export function inNode(place: TapPlace): void {
  const { argv, execArgv, execPath } = process;
  if (!process.getBuiltinModule("node:worker_threads").isMainThread) return;
  mendOutput();
  if (execArgv.includes("--test")) {
    // Node has read its flags already, so it has to start again.
    const rewrite = intercept(place, nodeTest, [...execArgv, ...argv.slice(1)]);
    if (rewrite) process.exit(hand(execPath, rewrite.args));
    return;
  }
  const [, typed = "", ...args] = argv;
  const script = fs.existsSync(typed) ? fs.realpathSync(typed).replaceAll(sep, "/") : typed;
  const runner = tapped.find((each) => each.script?.test(script));
  const steered = tools.find((tool) => tool.script.test(script))?.steer(args, place.top) ?? args;
  const rewrite = intercept(place, runner, args);
  argv.splice(2, args.length, ...(rewrite?.args ?? steered));
  if (rewrite?.load) require(rewrite.load);
}

/** Runs as the stand-in for a program on the PATH. */
export async function asProgram(place: TapPlace): Promise<void> {
  const [name = "", ...args] = process.argv.slice(2);
  const program = findProgram({ ...process.env, PATH: pathWithout(place.folder) }, name) ?? name;
  if (name === "pnpm") {
    // `pnpm-workspace.yaml` overrules the environment, and only a flag overrules that.
    const settings = [
      `script-shell=${place.scriptShell}`,
      "verify-deps-before-run=false",
      "manage-package-manager-versions=false",
    ];
    process.exit(hand(program, [...settings.map((setting) => `--config.${setting}`), ...args]));
  }
  const runner = tapped.find((each) => each.program === name);
  const rewrite = intercept(place, runner, args);
  if (!rewrite?.capture) process.exit(hand(program, rewrite?.args ?? args));
  const report = fs.openSync(rewrite.report, "a");
  const stderr = rewrite.capture === "all" ? report : "inherit";
  process.exitCode = hand(program, rewrite.args, [report, stderr]);
  for await (const line of linesOf(rewrite.report))
    process.stdout.write(rewrite.show?.(line) ?? `${line}\n`);
}
