import type { Amendment, Gate, Intent } from "@peaks/gates";
import { gateFor } from "@peaks/gates";
import { keepCopy, type Subject } from "@peaks/requests";
import { type Context, PeaksError } from "@peaks/runtime-fs";
import type { Action } from "@peaks/text";
import { type Applied, apply } from "../apply.js";
import { refusal } from "../refusal.js";
import { type Gathered, observe } from "./observe.js";

/** Records the checks that a signal cut short, and throws. Those that had passed are kept. */
export async function stopIfInterrupted(
  ctx: Context,
  { subject, runs = [] }: Gathered & { subject: Subject },
): Promise<void> {
  const last = runs.at(-1);
  if (last?.status !== "interrupted") return;
  await apply(ctx, subject, { to: "look" }, { runs });
  throw new PeaksError("INTERRUPTED", `A signal stopped the ${last.name} check.`);
}

/** Observe, decide, apply, for an intent that may have a gate. A refusal is thrown, with `retry` as a way on. */
export async function tryIntent(
  ctx: Context,
  subject: Subject,
  intent: Exclude<Intent, Amendment>,
  retry: Action,
): Promise<Applied & { gate?: Gate; warnings: string[] }> {
  const gate = gateFor(subject.request, subject.code, intent);
  const effort = { thorough: intent.allowIncomplete };
  const gathered = await observe(ctx, subject, { ...intent, gate, by: intent.to }, effort);
  await stopIfInterrupted(ctx, gathered);
  const applied = await apply(ctx, gathered.subject, intent, gathered);
  const { request, problems, retryable } = applied;
  if (problems.length === 0) return { ...applied, gate, warnings: gathered.warnings };
  await keepCopy(ctx.root, request);
  const move = intent.to === "advance" ? "go on" : `go to ${intent.role} ${intent.state}`;
  const headline = `${request.id} cannot ${gate ? `pass ${gate}` : move}`;
  throw refusal(headline, problems, retryable ? retry : undefined, gathered.warnings);
}
