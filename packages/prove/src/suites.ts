import type { Check, Checker, Plan, Run, Unfinished } from "@peaks/checks";
import { buildsBefore, commandOf, isBareRunner } from "@peaks/checks";

/** A check with its run on the change. One whose tests a wider check has run has none. */
export interface Checked {
  check: Check;
  run?: Run;
}

export interface Running {
  checker: Checker;
  plan: Plan;
  /** Whether the config names the build, and whether a check may be left out. */
  hasOwnBuild: boolean;
  isWaived?(check: Check): boolean;
  /** Called when a test check has begun to run. */
  meanwhile?(): void;
}

/** Runs some checks on the change, after the builds that they need. A failed build ends it. */
export async function runChecks(
  due: readonly Check[],
  how: Running,
): Promise<Checked[] | Unfinished> {
  const { checker, plan, hasOwnBuild, isWaived } = how;
  const waiting = await checker.settle();
  if (waiting) return waiting;
  const toRun = due.filter((check) => !checker.found(checker.taskOf(check)));
  const builds = buildsBefore(plan, toRun, hasOwnBuild).filter((build) => !isWaived?.(build));
  const checked: Checked[] = [];
  for (const check of [...builds, ...due]) {
    const isTest = check.kind === "test";
    if (
      isTest &&
      isBareRunner(check) &&
      checked.some(({ run }) => run?.reached?.includes(check.folder))
    ) {
      checked.push({ check });
      continue;
    }
    const run = await checker.result(checker.taskOf(check), isTest ? how.meanwhile : undefined);
    if ("unfinished" in run) return run;
    checked.push({ check, run });
    if (check.kind === "build" && run.status !== "passed") break;
  }
  return checked;
}

const runner = /\b(jest|vitest|mocha|ava|tape?|pytest|node [^&;|]*--test|(go|cargo|bun) test)\b/g;

/** Whether failed tests may have kept the rest of a script from running, as in `jest && tsc` or `pnpm -r test`. */
export function mayStopEarly({ commands, definition }: Check): boolean {
  const scripts = definition.slice(commandOf({ commands }).length) || commands.join("\n");
  if (
    /\bpost\w+: |\b(turbo|nx|lerna|run-s|npm-run-all|workspaces|recursive)\b| -(r|ws)\b/.test(
      scripts,
    )
  )
    return true;
  const steps = scripts.split(/&&|\n\t/);
  const at = steps.findIndex((step) => step.match(runner));
  return (
    steps.length > 1 && (at < steps.length - 1 || /\b(npm|pnpm|yarn) /.test(steps.slice(1).join()))
  );
}
