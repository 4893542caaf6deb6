import type { Check, Unfinished } from "@peaks/checks";
import { commandOf, isBareRunner } from "@peaks/checks";
import type { CheckResult, EventOf, NewEvent } from "@peaks/gates";
import { sibling } from "@peaks/gates";
import type { Tree } from "@peaks/git";
import type { Request, Subject } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { redact } from "@peaks/text";
import type { Plan } from "./plan-checks.js";

export type Result = CheckResult & Pick<EventOf<"checked">, "reached" | "coverage">;

export interface Checked {
  results: Result[];
  /** The runs that another request began and this one joined. Its own reach its ledger by themselves. */
  borrowed?: NewEvent<"checked">[];
  unfinished?: Unfinished;
  /** The working tree as the last run left it. */
  tree: Tree;
  warnings: string[];
}

/** A pass that holds for a check without running it: one on this very code, or one of a wider check. */
export function knownPass(
  { state }: Request,
  plan: Plan,
  tree: Tree,
  check: Check,
  results: readonly Result[],
): Result | undefined {
  const isReached = results.some(
    ({ status, reached }) => status === "passed" && reached?.includes(check.folder),
  );
  if (isReached && check.kind === "test" && isBareRunner(check))
    return { name: check.name, command: redact(commandOf(check)), status: "passed" };
  // The full suite stands in for a part of it.
  const suite =
    check.kind === "testChanged"
      ? plan.checks.filter(({ name }) => name === sibling(check.name, "test"))
      : [];
  const passes = state.runs.filter(
    (run) =>
      run.status === "passed" &&
      [check, ...suite].some(
        ({ name, definition }) => run.name === name && run.definition === redact(definition),
      ),
  );
  const pass = passes.findLast(({ code }) => code === plan.codeOf(tree));
  return pass && { ...pass, name: check.name };
}

export interface Running {
  /** The seconds to wait for the checks. */
  wait?: number;
  isWaived(check: Check): boolean;
}

/** Gives each check's result for the code as it stands, and runs those that have not passed on it. No lock is held meanwhile. */
export async function runChecks(
  ctx: Context,
  subject: Subject & { tree: Tree },
  plan: Plan,
  due: readonly Check[],
  how: Running,
): Promise<Checked> {
  const { request, tree } = subject;
  const results: Result[] = [];
  for (const check of due) {
    const pass = knownPass(request, plan, tree, check, results);
    if (!pass) return (await import("./fresh-runs.js")).runAfresh(ctx, subject, plan, due, how);
    results.push(pass);
  }
  return { results, tree, warnings: [] };
}
