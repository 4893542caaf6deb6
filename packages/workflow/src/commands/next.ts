import type { OpenStep } from "@peaks/gates";
import { issuedVerdict, judge } from "@peaks/gates";
import type { Request, RequestRef, Target } from "@peaks/requests";
import { requireRequest } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { attempt, PeaksError } from "@peaks/runtime-fs";
import type { PrintedProblem } from "../gate/refusal.js";
import { printed } from "../gate/refusal.js";
import { load } from "../load.js";
import type { StepData } from "../step.js";
import { doneStep, inSession, openStep, trialAt } from "../step.js";
import { refuseAbandoned } from "./abandon.js";

export interface Next extends StepData {
  /** What `advance` would object to, short of running the checks. */
  problems: PrintedProblem[];
}

/** What someone who takes the work up at a step has to read first. */
function background({ documents, evidence }: Request, step: OpenStep): string[] {
  const wanted =
    step === "qa"
      ? ["test-cases"]
      : step === "implement"
        ? ["plan", "bug-analysis", "test-cases"]
        : [];
  const written = evidence.filter(({ spec, missing }) => wanted.includes(spec.id) && !missing);
  const prd = step === "prd" || step === "handoff" ? undefined : documents.prd;
  return [prd ?? [], written].flat().map(({ path }) => path);
}

export async function nextOf(ctx: Context, ref: RequestRef): Promise<Report<Next>> {
  const loaded = await load(ctx, ref);
  const done = doneStep(ctx, loaded);
  if (done) return { data: { requestId: ref.id, step: done, problems: [] } };
  refuseAbandoned(loaded.request);
  const open = await openStep(ctx, loaded);
  const step = { ...open, read: background(loaded.request, open.id) };
  const gateless =
    loaded.request.proof.closed ||
    (issuedVerdict(loaded.request)?.decision ?? "accept") !== "accept";
  const found = gateless
    ? []
    : attempt(() => judge({ ...trialAt(ctx, loaded, step.id), confirm: true }));
  if (found instanceof PeaksError)
    return { data: { requestId: ref.id, step, problems: [] }, warnings: [found.message] };
  // That nothing has changed yet is the very point of the implement step.
  const problems = found
    .filter(({ code }) => code !== "NO_CHANGE" || step.id !== "implement")
    .map(printed);
  return { data: { requestId: ref.id, step, problems } };
}

/** Says what to do next. It writes nothing and runs none of the project's commands. */
export async function next(ctx: Context, target: Target): Promise<Report<Next>> {
  return inSession(ctx, await nextOf(ctx, requireRequest(ctx, target)), target.sessionId);
}
