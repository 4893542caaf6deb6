import { type Coverage, logTail, runCheck, watchCoverage } from "@peaks/checks";
import type { CheckResult, EventOf, NewEvent } from "@peaks/gates";
import type { Tree } from "@peaks/git";
import { afterRun, hiddenDifferences, identityOf } from "@peaks/git";
import type { Request, Subject } from "@peaks/requests";
import { type Context, writeText } from "@peaks/runtime-fs";
import { fileStem, nameSome, once, redact } from "@peaks/text";

/** A check that is due: what runs, and what it stands for. */
export interface DueCheck {
  name: string;
  command: string;
  definition: string;
}

export interface Checked {
  results: CheckResult[];
  /** The runs that really happened. */
  runs: NewEvent<"checked">[];
  coverage?: Coverage;
  /** The working tree as the last run left it. */
  tree: Tree;
  warnings: string[];
}

export function logPath({ id, dir }: Request, check: string): string {
  return `${dir}/proof/logs/${fileStem(id)}-${check}.log`;
}

/** A run that passed on this very code. The full suite stands in for a part of it. */
function earlierPass(
  { state }: Request,
  check: DueCheck,
  code: string,
  fullSuite?: string,
): EventOf<"checked"> | undefined {
  const covers = ({ name, definition }: EventOf<"checked">): boolean =>
    (name === check.name && definition === check.definition) ||
    (check.name === "testChanged" && name === "test" && definition === fullSuite);
  return state.runs.findLast((run) => run.status === "passed" && run.code === code && covers(run));
}

async function runOne(
  ctx: Context,
  request: Request,
  check: DueCheck,
  code: string,
  checked: Checked,
): Promise<void> {
  const { name, definition } = check;
  const readCoverage = name === "coverage" ? watchCoverage(ctx.root) : undefined;
  const run = await runCheck(ctx, check.command, request.config.checkTimeoutSeconds);
  writeText(ctx.root, logPath(request, name), run.log);
  const { tree, made, altered } = await afterRun(checked.tree);
  checked.tree = tree;
  if (made.length > 0)
    checked.warnings.push(`The ${name} check left ${nameSome(made, 3)}. Add that to .gitignore.`);

  const status = run.status === "passed" && altered.length > 0 ? "voided" : run.status;
  const command = redact(check.command);
  const coverage = status === "passed" ? readCoverage?.() : undefined;
  const detail = status === "voided" ? nameSome(altered) : logTail(run.log);
  checked.coverage ??= coverage;
  const result = { name, command, status } as const;
  const { seconds } = run;
  const log = status !== "passed" && { detail, logPath: logPath(request, name) };
  checked.results.push({ ...result, ...log });
  const at = ctx.now().toISOString();
  checked.runs.push({ type: "checked", at, ...result, seconds, definition, code, coverage });
}

/** Runs the checks that have not passed on this code. No lock is held meanwhile. */
export async function runChecks(
  ctx: Context,
  { request, tree, base, code: own }: Subject & { tree: Tree },
  due: readonly DueCheck[],
  fullSuite?: string,
): Promise<Checked> {
  const checked: Checked = { results: [], runs: [], tree, warnings: [] };
  const hidden = once(() => hiddenDifferences(tree, own.files));
  for (const check of due) {
    const code = `${identityOf(checked.tree, base, { distrust: base?.committed })}-${hidden()}`;
    const earlier = earlierPass(request, check, code, fullSuite);
    if (earlier)
      checked.results.push({ name: check.name, command: earlier.command, status: "passed" });
    else await runOne(ctx, request, check, code, checked);
    checked.coverage ??= earlier?.coverage;
    if (checked.runs.at(-1)?.status === "interrupted") break;
  }
  return checked;
}
