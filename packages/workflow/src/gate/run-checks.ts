import type { Coverage } from "@peaks/checks";
import { logTail, runCheck, watchCoverage } from "@peaks/checks";
import type { CheckResult, Receipt } from "@peaks/gates";
import type { Snapshot } from "@peaks/git";
import type { Request, Workbench } from "@peaks/requests";
import { keepTree } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { writeText } from "@peaks/runtime-fs";
import { fileStem, nameSome, redact } from "@peaks/text";
import type { Loaded } from "../load.js";
import { addEvent } from "../moves.js";

/** A check that is due: what runs, and what it stands for. */
export interface DueCheck {
  name: string;
  command: string;
  definition: string;
}

export interface CheckRuns {
  results: CheckResult[];
  coverage?: Coverage;
  /** The working tree as the last run left it. */
  bench: Workbench;
  warnings: string[];
  /** The runs that really happened, for `recordRuns`. */
  fresh: { result: CheckResult; receipt: Omit<Receipt, "tree">; code: Snapshot }[];
}

/** The receipt of a check that passed on this very code. The full suite stands in for a part of it. */
function findReceipt(
  { request, code }: Loaded,
  check: DueCheck,
  fullSuite: string | undefined,
): Receipt | undefined {
  const covers = ({ name, definition }: Receipt): boolean =>
    (name === check.name && definition === check.definition) ||
    (check.name === "testChanged" && name === "test" && definition === fullSuite);
  return request.proof.receipts.findLast(
    (receipt) => covers(receipt) && code.since(receipt.tree).length === 0,
  );
}

async function runOne(
  ctx: Context,
  request: Request,
  check: DueCheck,
  runs: CheckRuns,
): Promise<void> {
  const { name, definition } = check;
  const code = runs.bench.tree.snapshot();
  const readCoverage = name === "coverage" ? watchCoverage(ctx.root) : undefined;
  const { status, seconds, log } = await runCheck(
    ctx,
    check.command,
    request.config.checkTimeoutSeconds,
  );
  const logPath = `${request.dir}/proof/logs/${fileStem(request.id)}-${name}.log`;
  writeText(ctx.root, logPath, log);
  const { tree, made, altered } = await runs.bench.tree.afterRun();
  runs.bench = { ...runs.bench, tree };
  if (made.length > 0)
    runs.warnings.push(`The ${name} check left ${nameSome(made, 3)}. Add that to .gitignore.`);

  const command = redact(check.command);
  let result: CheckResult = { name, command, status };
  if (status !== "passed") result = { ...result, logPath, detail: logTail(log) };
  else if (altered.length > 0)
    result = { ...result, logPath, status: "voided", detail: nameSome(altered) };
  const coverage = result.status === "passed" ? readCoverage?.() : undefined;
  runs.coverage ??= coverage;
  runs.results.push(result);
  runs.fresh.push({
    result,
    code,
    receipt: { name, command, definition, seconds, coverage, at: ctx.now().toISOString() },
  });
}

/** Runs the checks that have no receipt for this code. No lock is held meanwhile. */
export async function runChecks(
  ctx: Context,
  loaded: Loaded,
  due: readonly DueCheck[],
  fullSuite?: string,
): Promise<CheckRuns> {
  const runs: CheckRuns = { results: [], bench: loaded.bench, warnings: [], fresh: [] };
  for (const check of due) {
    const receipt = findReceipt(loaded, check, fullSuite);
    if (receipt) {
      runs.results.push({ name: check.name, command: receipt.command, status: "passed" });
      runs.coverage ??= receipt.coverage;
    } else await runOne(ctx, loaded.request, check, runs);
  }
  return runs;
}

/** Puts the runs in a request's proof: each in its history, and those that passed among its receipts. */
export function recordRuns(request: Request, { fresh }: CheckRuns): void {
  const { proof } = request;
  for (const { result, receipt, code } of fresh) {
    addEvent(
      request,
      "check",
      `${result.name} ${result.status} in ${receipt.seconds} s (${result.command})`,
      receipt.at,
    );
    const others = proof.receipts.filter(({ name }) => name !== receipt.name);
    if (result.status === "passed")
      proof.receipts = [...others, { ...receipt, tree: keepTree(proof, code) }];
  }
}
