import { posix } from "node:path";
import type { Tree } from "@peaks/git";
import { aftermathOf, isCodeFile, readTree, Snapshot, snapshotOf } from "@peaks/git";
import { type Config, type Context, orAbsent, readJson } from "@peaks/runtime-fs";
import { memoize, redact } from "@peaks/text";
import * as v from "valibot";
import { type Check, commandOf, isIn, type Project, projectsAround } from "../find/check.js";
import { programPath } from "../program-path.js";
import { askToStop, awaitRun, startRun } from "./control.js";
import type { CheckJob } from "./job.js";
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
): CheckJob["reports"] {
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

function importsOf(projects: readonly Project[], { folder }: Check): CheckJob["imports"] {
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

/** Work for a supervised program. Its result holds for as long as its `definition` and the code do. */
export interface Task extends Pick<Started, "name" | "command" | "definition"> {
  program: string;
  /** What the program is told. */
  data(): unknown;
  /** Whether an earlier pass on the same code holds. A build is run for its output, which no pass vouches for. */
  isReusable: boolean;
}

/**
 * One call's use of a checkout's runs. A checkout has one run at a time: a call joins the one that
 * is going on, and takes a result that an earlier call did not live to see.
 */
export class Checker {
  /** The working tree as the last run left it. */
  tree: Tree;
  /** The folder under which runs are recorded. */
  readonly home: string;
  readonly #ctx: Context;
  readonly #options: CheckerOptions;
  /** The runs that this call waited for. */
  readonly #joined = new Set<string>();
  readonly #record = memoize((id: string) => orAbsent(() => readRun(this.home, id)));

  constructor(ctx: Context, tree: Tree, options: CheckerOptions) {
    this.tree = tree;
    this.home = ctx.home ?? ctx.root;
    this.#ctx = ctx;
    this.#options = options;
  }

  /** Whether code has been edited under a run, which can then prove nothing. */
  #isDoomed({ id }: Started): boolean {
    const { snapshot } =
      readJson(this.home, runPaths.started(id), v.object({ snapshot: Snapshot })) ?? {};
    return (
      !!snapshot &&
      aftermathOf(snapshot, readTree(this.#ctx, this.tree.cache)).edited.some(isCodeFile)
    );
  }

  async #join(run: Started): Promise<Unfinished | undefined> {
    this.#joined.add(run.id);
    const ending = await awaitRun({ ...this.#ctx, root: this.home }, run, this.#options.until);
    if (ending !== "ended") return { unfinished: ending, run };
    this.tree = readTree(this.#ctx, this.tree.cache);
    const result = readRun(this.home, run.id);
    if (result) this.#ctx.progress?.(`  ${result.status} in ${result.seconds} s`);
    return undefined;
  }

  /** Waits until no run is going on. */
  async settle(): Promise<Unfinished | undefined> {
    for (const run of liveRuns(this.home)) {
      if (this.#isDoomed(run)) askToStop(this.home, run);
      else this.#ctx.progress?.(`waiting for ${run.command}`);
      const unfinished = await this.#join(run);
      if (unfinished) return unfinished;
    }
    return undefined;
  }

  /** The runs that are on record, oldest first. */
  get runs(): Run[] {
    return runIds(this.home, ".json").flatMap((id) => this.#record(id) ?? []);
  }

  /** A result for the code as it stands: a pass, or a failure that no caller has had or that this one waited for. */
  found({ name, definition, isReusable }: Task): Run | undefined {
    const code = this.#options.codeOf(this.tree);
    const runs = this.runs.filter(
      (run) => run.name === name && run.definition === definition && run.status !== "interrupted",
    );
    const isNews = ({ id, delivered }: Run): boolean =>
      this.#joined.has(id) || (!delivered && isOwnedBy(this.#options.owner, id));
    const last = runs.findLast((run) => run.code === code);
    const holds = last && isReusable && (last.status === "passed" || last.excused);
    if (holds || (last && last === runs.at(-1) && isNews(last))) return last;
    // A check that itself changes the code would otherwise be started again for ever.
    const latest = runs.slice(-2);
    return latest.length === 2 && latest.every((run) => run.code === "" && isNews(run))
      ? latest[1]
      : undefined;
  }

  jobOf(check: Check): CheckJob {
    const { config, projects, logOf } = this.#options;
    const { folder } = check;
    return {
      root: this.#ctx.root,
      check,
      tap: programPath("tap"),
      log: logOf(check),
      timeoutSeconds: config.checkTimeoutSeconds,
      reports: reportsOf(this.#options, check),
      inner: projects
        .map((project) => project.folder)
        .filter((each) => each !== folder && isIn(folder, each)),
      imports: importsOf(projects, check),
    };
  }

  taskOf(check: Check): Task {
    return {
      name: check.name,
      command: redact(commandOf(check)),
      definition: redact(check.definition) + (check.keepsGoing ? ", to its end" : ""),
      program: programPath("supervisor"),
      data: () => this.jobOf(check),
      isReusable: check.kind !== "build",
    };
  }

  /** A task's result for the code as it stands. It is run if need be, and `meanwhile` is called once it has begun. */
  async result(task: Task, meanwhile?: () => void): Promise<Run | Unfinished> {
    const { owner, codeOf } = this.#options;
    const { name, command, definition } = task;
    for (;;) {
      const found = (await this.settle()) ?? this.found(task);
      if (found) return found;
      const [id, startedAt] = [newRunId(owner), new Date().toISOString()];
      const run = { id, name, command, definition, code: codeOf(this.tree), startedAt };
      const snapshot = snapshotOf(this.tree);
      const job = { root: this.#ctx.root, home: this.home, run, snapshot, task: task.data() };
      if (!(await startRun(this.#ctx.env, job, task.program, () => !this.found(task)))) continue;
      this.#ctx.progress?.(`running ${command}${name.includes(":") ? ` (${name})` : ""}`);
      meanwhile?.();
      const detail = `Its process, ${task.program}, was killed or could not start.`;
      const lost = { ...run, status: "interrupted", detail, at: startedAt, seconds: 0 } as const;
      return (await this.#join(run)) ?? readRun(this.home, run.id) ?? lost;
    }
  }
}
