import { abandonedProblem, advanceGate, atLeast, judge, type OpenStep } from "@peaks/gates";
import type { Request, Subject, Target } from "@peaks/requests";
import { readSubject, refuseCopy, requireRequest } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { NO_GIT, type PrintedProblem, printed, refusal } from "../refusal.js";
import { type StepData, stepOf } from "../step.js";

export interface Next extends StepData {
  /** What `advance` would object to, short of running the checks. */
  problems: PrintedProblem[];
}

const reading: Partial<Record<OpenStep, string[]>> = {
  implement: ["plan", "bug-analysis", "test-cases"],
  qa: ["test-cases"],
};

/** What someone who takes the work up at a step has to read first. */
function background({ prd, evidence }: Request, step: OpenStep): string[] {
  const wanted = reading[step] ?? [];
  const written = evidence.filter(({ spec, missing }) => wanted.includes(spec.id) && !missing);
  return [(step !== "prd" && step !== "handoff" && prd) || [], written]
    .flat()
    .map(({ path }) => path);
}

export async function nextOf(
  ctx: Context,
  subject: Subject,
  sessionId?: string,
): Promise<Report<Next>> {
  const { request, code, tree } = subject;
  const requestId = request.id;
  const abandoned = !request.handoff && abandonedProblem(request);
  if (abandoned) throw refusal(`${requestId} cannot go on`, [abandoned]);
  const step = await stepOf(ctx, subject, sessionId);
  if (step.id === "done") return { data: { requestId, step, problems: [] } };
  refuseCopy(request);
  const gate = advanceGate(request, code);
  const found = gate ? judge({ request, code, gate, by: "advance", confirm: true }) : [];
  // That nothing has changed yet is the very point of the implement step.
  const problems = found
    .filter((problem) => problem.code !== "NO_CHANGE" || step.id !== "implement")
    .map(printed);
  const warnings = !tree && gate && atLeast(gate, "implemented") ? [NO_GIT] : [];
  return {
    data: { requestId, step: { ...step, read: background(request, step.id) }, problems },
    warnings,
  };
}

/** Says what to do next. It writes nothing and runs none of the project's commands. */
export async function next(ctx: Context, target: Target): Promise<Report<Next>> {
  return nextOf(ctx, await readSubject(ctx, requireRequest(ctx, target)), target.sessionId);
}
