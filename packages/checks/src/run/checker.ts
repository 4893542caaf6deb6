import { posix } from "node:path";
import type { Tree } from "@peaks/git";
import { aftermathOf, isCodeFile, readTree, Snapshot, snapshotOf } from "@peaks/git";
import { type Config, type Context, readJson } from "@peaks/runtime-fs";
import { redact } from "@peaks/text";
import * as v from "valibot";
import { type Check, commandOf, isIn, type Project, projectsAround } from "../find/check.js";
import { askToStop, awaitRun, startRun } from "./control.js";
import type { Job } from "./job.js";
import {
  isOwnedBy,
  liveRuns,
  newRunId,
  type Run,
  readRun,
  runIds,
  runPaths,
  type Started,
} from "./records.js";

/** Why a call has no result: the run goes on, or Ctrl+C has stopped it. */
export interface Unfinished {
  unfinished: "running" | "interrupted";
  run: Started;
}

export interface CheckerOptions {
  /** Who wants the runs, such as a request's ledger. */
  owner: string;
  config: Config;
  projects: readonly Project[];
  /** The time until which to wait. */
  until: number;
  /** The identity of the code in a tree. */
  codeOf(tree: Tree): string;
  logOf(check: Check): string;
}

/** Where a check's JUnit reports are, by the config. The project that the glob points into has to write one. */
function reportsOf(
  { config: { testReport }, projects }: CheckerOptions,
  { folder }: Check,
): Job["reports"] {
  if (!testReport) return undefined;
  const glob = testReport.replace(/^\.\//, "");
  const home = projectsAround(projects, glob).find(({ checks }) =>
    checks.some(({ kind }) => kind === "test"),
  );
  return {
    globs: [...new Set([glob, posix.join(folder, glob)])],
    isExpected: home?.folder === folder,
  };
}

function importsOf(projects: readonly Project[], { folder }: Check): Job["imports"] {
  const members = projects.filter(
    ({ workspace, languages }) => workspace && languages.includes("node"),
  );
  return projects
    .filter((from) => isIn(folder, from.folder))
    .flatMap((from) =>
      members.flatMap(({ names: [name], folder: its }) =>
        name && from.needs.includes(name) ? { from: from.folder, name, folder: its } : [],
      ),
    );
}

/**
 * One call's use of a checkout's runs. A checkout has one run at a time: a call joins the one that
 * is going on, and takes a result that an earlier call did not live to see.
 */
export class Checker {
  /** The working tree as the last run left it. */
  tree: Tree;
  readonly #ctx: Context;
  readonly #options: CheckerOptions;
  /** The runs that this call waited for. */
  readonly #joined = new Set<string>();

  constructor(ctx: Context, tree: Tree, options: CheckerOptions) {
    this.tree = tree;
    this.#ctx = ctx;
    this.#options = options;
  }

  /** Whether code has been edited under a run, which can then prove nothing. */
  #isDoomed({ id }: Started): boolean {
    const { snapshot } =
      readJson(this.#ctx.root, runPaths.started(id), v.object({ snapshot: Snapshot })) ?? {};
    return (
      !!snapshot &&
      aftermathOf(snapshot, readTree(this.#ctx, this.tree.cache)).edited.some(isCodeFile)
    );
  }

  async #join(run: Started): Promise<Unfinished | undefined> {
    this.#joined.add(run.id);
    const ending = await awaitRun(this.#ctx, run, this.#options.until);
    if (ending !== "ended") return { unfinished: ending, run };
    this.tree = readTree(this.#ctx, this.tree.cache);
    const result = readRun(this.#ctx.root, run.id);
    if (result) this.#ctx.progress?.(`  ${result.status} in ${result.seconds} s`);
    return undefined;
  }

  /** Waits until no run is going on. */
  async settle(): Promise<Unfinished | undefined> {
    for (const run of liveRuns(this.#ctx.root)) {
      if (this.#isDoomed(run)) askToStop(this.#ctx.root, run);
      else this.#ctx.progress?.(`waiting for ${run.command}`);
      const unfinished = await this.#join(run);
      if (unfinished) return unfinished;
    }
    return undefined;
  }

  /** A result for the code as it stands that no caller has had, or that this one waited for. */
  #found(check: Check): Run | undefined {
    const { root } = this.#ctx;
    const [code, definition] = [this.#options.codeOf(this.tree), redact(check.definition)];
    const runs = runIds(root, ".json")
      .filter((id) => this.#joined.has(id) || isOwnedBy(this.#options.owner, id))
      .flatMap((id) => readRun(root, id) ?? [])
      .filter(
        (run) =>
          run.name === check.name && run.definition === definition && run.status !== "interrupted",
      )
      .filter(({ id, delivered }) => !delivered || this.#joined.has(id));
    // A check that itself changes the code would otherwise be started again for ever.
    const [before, last] = [runs.at(-2), runs.at(-1)];
    return last && (last.code === code || (last.code === "" && before?.code === ""))
      ? last
      : undefined;
  }

  #jobFor(check: Check): Job {
    const { owner, config, projects, codeOf, logOf } = this.#options;
    const { name, folder, definition } = check;
    const [command, startedAt] = [redact(commandOf(check)), new Date().toISOString()];
    return {
      root: this.#ctx.root,
      run: {
        id: newRunId(owner),
        name,
        command,
        definition: redact(definition),
        code: codeOf(this.tree),
        startedAt,
      },
      check,
      snapshot: snapshotOf(this.tree),
      log: logOf(check),
      timeoutSeconds: config.checkTimeoutSeconds,
      reports: reportsOf(this.#options, check),
      inner: projects
        .map((project) => project.folder)
        .filter((each) => each !== folder && isIn(folder, each)),
      imports: importsOf(projects, check),
    };
  }

  /** Whether `result` would have to start a run. */
  isDue(check: Check): boolean {
    return !this.#found(check);
  }

  /** A check's result for the code as it stands. It is run if need be. */
  async result(check: Check): Promise<Run | Unfinished> {
    for (;;) {
      const found = (await this.settle()) ?? this.#found(check);
      if (found) return found;
      const job = this.#jobFor(check);
      if (!(await startRun(this.#ctx, job, () => this.isDue(check)))) continue;
      this.#ctx.progress?.(
        `running ${job.run.command}${check.folder === "." ? "" : ` in ${check.folder}`}`,
      );
      const lost = {
        ...job.run,
        status: "interrupted",
        at: job.run.startedAt,
        seconds: 0,
      } as const;
      return (await this.#join(job.run)) ?? readRun(this.#ctx.root, job.run.id) ?? lost;
    }
  }
}
