import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileClassOf, git, type Repo, readTree } from "@peaks/git";
import { type Context, readConfig, remove } from "@peaks/runtime-fs";
import { workingFiles } from "../find/files.js";
import { findSetup } from "../find/projects.js";
import { runCommand } from "./command.js";
import { readOutput } from "./log.js";
import { summarize } from "./summary.js";

const changedLockfiles = (repo: Repo) =>
  readTree(repo)
    .uncommitted()
    .filter(({ path }) => fileClassOf(path) === "lockfile");

/**
 * Runs the project's `setup` in a checkout, until a time at the latest, and gives the reason if that
 * failed. A lockfile that it rewrites is put back.
 */
export async function runSetup(ctx: Context, until: number): Promise<string | undefined> {
  const { root, env } = ctx;
  const config = readConfig(root);
  const line = await findSetup(workingFiles(ctx), config);
  if (!line) return undefined;
  ctx.progress?.(`running ${line}`);
  const deadline = Math.min(until, Date.now() + config.checkTimeoutSeconds * 1000);
  const edited = new Set(changedLockfiles(ctx).map(({ path }) => path));
  const folder = mkdtempSync(join(tmpdir(), "peaks-"));
  try {
    const output = join(folder, "output");
    const ending = await runCommand({
      line,
      output,
      cwd: root,
      env: { ...env, CI: "true", GIT_DIR: undefined, GIT_INDEX_FILE: undefined },
      poll: () => (Date.now() > deadline ? "timed-out" : undefined),
    });
    for (const { path, before } of changedLockfiles(ctx).filter((file) => !edited.has(file.path))) {
      if (before) git(ctx, ["checkout-index", "--force", "--", path]);
      else remove(root, path);
    }
    if (ending === 0) return undefined;
    const how = ending === "timed-out" ? "did not finish in time" : "failed";
    return `The setup (${line}) ${how}.\n${summarize([], await readOutput([output]))}`.trim();
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
