import type { Check } from "@peaks/checks";
import {
  buildsBefore,
  Checker,
  hadTestFiles,
  isOwnedBy,
  markDelivered,
  type Run,
  waitUntil,
} from "@peaks/checks";
import type { Tree } from "@peaks/git";
import { aftermathOf, snapshotOf, textsOf } from "@peaks/git";
import type { Request, Subject } from "@peaks/requests";
import { eventOfRun, ledgerPath, reread } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { fileStem, hashText, nameSome, slugify } from "@peaks/text";
import type { Plan } from "./plan-checks.js";
import { type Checked, knownPass, type Result, type Running } from "./run-checks.js";

function logPath({ id, dir }: Request, { kind, folder }: Check): string {
  const project = folder === "." ? "" : `${slugify(folder, 24)}-${hashText(folder).slice(0, 4)}-`;
  return `${dir}/proof/logs/${fileStem(id)}-${project}${kind}.log`;
}

/** Whether a check had tests to run before the change: in files of their own, beside Rust source, or by an earlier run. */
function hadTests(
  ctx: Context,
  { request, code, tree }: Subject & { tree: Tree },
  plan: Plan,
  check: Check,
): boolean {
  return (
    request.state.runs.some(
      ({ name, tests }) => name === check.name && tests && tests.passed + tests.failed > 0,
    ) ||
    code.files.some(
      (file) => file.path.endsWith(".rs") && textsOf(tree.store, file).before?.includes("test]"),
    ) ||
    hadTestFiles(ctx, plan.projects, check, code.changes ?? [])
  );
}

/** Runs the checks that are due, after the builds that they need, or joins the runs that an earlier call began. */
export async function runAfresh(
  ctx: Context,
  subject: Subject & { tree: Tree },
  plan: Plan,
  due: readonly Check[],
  { wait, isWaived }: Running,
): Promise<Checked> {
  const owner = ledgerPath(subject.request);
  const { config } = subject.request;
  const checker = new Checker(ctx, subject.tree, {
    ...plan,
    owner,
    config,
    until: waitUntil(ctx.env, wait),
    logOf: (check) => logPath(subject.request, check),
  });
  const cutShort = (unfinished: Checked["unfinished"]): Checked => ({
    unfinished,
    results: [],
    tree: subject.tree,
    warnings: [],
  });
  const waiting = await checker.settle();
  if (waiting) return cutShort(waiting);

  const request = reread(ctx, subject.request);
  const snapshot = snapshotOf(checker.tree);
  const [results, runs]: [Result[], Run[]] = [[], []];
  const passOf = (check: Check): Result | undefined =>
    knownPass(request, plan, checker.tree, check, results);
  const toRun = due.filter((check) => !passOf(check) && checker.isDue(check));
  const builds = buildsBefore(plan, toRun, config.build !== undefined).filter(
    (build) => !isWaived(build),
  );
  for (const check of [...builds, ...due]) {
    // A build is run for its output, which an earlier pass does not vouch for.
    const pass = check.kind !== "build" && checker.isDue(check) ? passOf(check) : undefined;
    const run = pass ?? (await checker.result(check));
    if ("unfinished" in run) return cutShort(run);
    if ("startedAt" in run) runs.push(run);
    results.push({
      ...run,
      hadTests: run.status === "no-tests" && hadTests(ctx, subject, plan, check),
    });
    if (check.kind === "build" && run.status !== "passed") break;
  }
  markDelivered(ctx.root, runs);

  // Each run watches the code only while it lasts, and an edit can also fall between two of them.
  const { edited, appeared } = aftermathOf(snapshot, checker.tree);
  const altered = results.every(({ status }) => status === "passed" || status === "no-tests")
    ? [...edited, ...appeared]
    : [];
  const voided = { status: "voided", detail: nameSome(altered) } as const;
  return {
    results: results.map((result) => (altered.length > 0 ? { ...result, ...voided } : result)),
    borrowed: runs.filter(({ id }) => !isOwnedBy(owner, id)).map(eventOfRun),
    tree: checker.tree,
    warnings: runs.flatMap(({ name, litter }) =>
      litter ? `The ${name} check left ${litter}. Add that to .gitignore.` : [],
    ),
  };
}
