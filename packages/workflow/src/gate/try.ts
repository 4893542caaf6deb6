import type { Unfinished } from "@peaks/checks";
import type { Amendment, Gate, Intent } from "@peaks/gates";
import { type CheckResult, gateFor, kindOf } from "@peaks/gates";
import { keepCopy, type Subject } from "@peaks/requests";
import { type Context, PeaksError } from "@peaks/runtime-fs";
import type { Action } from "@peaks/text";
import { type Applied, apply } from "../apply.js";
import { refusal } from "../refusal.js";
import { type Gathered, observe } from "./observe.js";

/** Throws if a check is still running, with `retry` as the way to go on waiting, or if Ctrl+C has stopped one. */
export async function stopIfUnfinished(
  ctx: Context,
  { subject, unfinished }: Gathered & { subject: Subject },
  retry: Action,
): Promise<void> {
  if (!unfinished) return;
  if (unfinished.unfinished === "interrupted") await apply(ctx, subject, { to: "look" });
  throw unfinishedError(unfinished, retry);
}

export function unfinishedError({ unfinished, run }: Unfinished, retry: Action): PeaksError {
  const what = run.name === "comparison" ? run.command : `the ${run.name} check (${run.command})`;
  if (unfinished === "interrupted")
    return new PeaksError("INTERRUPTED", `A signal stopped ${what}.`);
  const seconds = Math.round((Date.now() - Date.parse(run.startedAt)) / 1000);
  const message = `After ${seconds} s, ${what} goes on. Change no code, and run the command to wait for it.`;
  return new PeaksError("CHECK_RUNNING", message, {
    data: { check: run.name, seconds },
    nextActions: [retry],
  });
}

/** What a test check that let a gate pass rests on. */
export interface CheckSummary {
  name: string;
  tests: NonNullable<CheckResult["tests"]> | "exit status only";
}

const summaryOf = ({ name, tests }: CheckResult): CheckSummary => ({
  name,
  tests: tests ?? "exit status only",
});

/** A command with the wait that it was given. */
export function waiting(command: Action, wait?: number): Action {
  return wait === undefined ? command : command.with("--wait", String(wait));
}

/** Observe, decide, apply, for an intent that may have a gate. A refusal is thrown, with `retry` as a way on. */
export async function tryIntent(
  ctx: Context,
  subject: Subject,
  intent: Exclude<Intent, Amendment>,
  retry: Action,
  wait?: number,
): Promise<Applied & { gate?: Gate; warnings: string[]; checks?: CheckSummary[] }> {
  const gate = gateFor(subject.request, subject.code, intent);
  const effort = { thorough: intent.allowIncomplete, wait };
  const gathered = await observe(ctx, subject, { ...intent, gate, by: intent.to }, effort);
  await stopIfUnfinished(ctx, gathered, waiting(retry, wait));
  const applied = await apply(ctx, gathered.subject, intent, gathered);
  const { request, problems, retryable } = applied;
  const checks = gathered.observed?.results
    .filter(({ name, isCovered }) => kindOf(name) === "test" && !isCovered)
    .map(summaryOf);
  const hasGrown = subject.request.state.small && !request.state.small;
  if (problems.length === 0)
    return {
      ...applied,
      gate: hasGrown ? undefined : gate,
      warnings: hasGrown
        ? [`${request.id} has become a full request, as ${request.state.grewAs}.`]
        : gathered.warnings,
      checks: checks?.length ? checks : undefined,
    };
  await keepCopy(ctx.root, request);
  const move = intent.to === "advance" ? "go on" : `go to ${intent.role} ${intent.state}`;
  const headline = `${request.id} cannot ${gate ? `pass ${gate}` : move}`;
  throw refusal(headline, problems, retryable ? retry : undefined, gathered.warnings);
}
