import { findChecks, workingFiles } from "@peaks/checks";
import type { Gate, OpenStep, Outcome, Reason, StepId, Trial } from "@peaks/gates";
import {
  advanceCommand,
  currentStep,
  issuedVerdict,
  needsConfirmation,
  outcomeOf,
  prdPath,
  repairStatus,
  stepGates,
} from "@peaks/gates";
import { evidenceSkeleton, isLight } from "@peaks/gates/documents";
import type { Request } from "@peaks/requests";
import { findHandoff, findRequest } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { attempt, editText, PeaksError } from "@peaks/runtime-fs";
import { commandLine, cut, redact } from "@peaks/text";
import { asksIn, gateMode } from "./gate/options.js";
import { askLinks } from "./links.js";
import type { Loaded } from "./load.js";

export interface Step {
  id: StepId;
  instruction: string;
  write: { evidence: string; path: string; required: boolean }[];
  /** What to read first, for someone who has just taken the work up. */
  read?: string[];
  /** What to run once the work is done. */
  command: string | null;
  /** Why QA sent the work back, or blocked it. */
  reasons?: Reason[];
  omittedReasons?: number;
  repairCycle?: number;
  notes?: string[];
  outcome?: Outcome;
  handoff?: string;
}

export interface StepData {
  requestId: string;
  step: Step;
}

const instructions: Record<OpenStep, string> = {
  prd: "Fill in the PRD's goals and acceptance criteria. Leave its Status section alone.",
  plan: "Read the code involved, then write these. Change no source yet.",
  implement: "Write the code, a failing test first. peaks runs the checks at the gate.",
  review:
    "Review the diff. Each review needs what you found and a line `verdict: pass`, `warn` or `block`.",
  qa: "Try each acceptance item for real and record what happened, with a verdict line in each file.",
  handoff: "Nothing is left to write. Advancing closes the request.",
};

const endings: Record<Outcome, string> = {
  passed: "Every gate passed. Tell the user, and commit only on their word.",
  bypassed: "Closed with waived gates. Tell the user which.",
  blocked: "Closed as blocked. Give the user the reasons word for word.",
  unverified:
    "A handoff was written without passing the gates. Advancing takes the request through them.",
};

/** The gate that `advance` tries at a step. A docs or chore request closes at its only one. */
export function gateAt(request: Request, step: OpenStep): Gate {
  return isLight(request.type) ? "close" : stepGates[step].gate;
}

/** The try that `advance` would make at a step, with no flags. */
export function trialAt(ctx: Context, { request, code }: Loaded, step: OpenStep): Trial {
  return {
    request,
    code,
    gate: gateAt(request, step),
    by: "advance",
    asks: asksIn(gateMode(ctx, request, "advance")),
  };
}

function reasonsOf(reasons: readonly Reason[] = []): Pick<Step, "reasons" | "omittedReasons"> {
  const { items, omitted } = cut(reasons, 10);
  return items.length > 0 ? { reasons: items, omittedReasons: omitted || undefined } : {};
}

function instructionFor(
  request: Request,
  id: OpenStep,
  pending: boolean,
  repairing: boolean,
): string {
  if (pending)
    return "QA returned the work. Run the command to start the repair cycle, then fix only the reasons given.";
  if (repairing) return "Fix only the reasons given, each with a test that fails first.";
  return id === "implement" && isLight(request.type) ? "Make the change." : instructions[id];
}

/** Which checks the gates will run, so that the agent need not guess. */
function checkNotes(root: string, { type, config }: Request): string[] {
  const checks = isLight(type) ? {} : attempt(() => findChecks(workingFiles(root), config));
  if (checks instanceof PeaksError) return [checks.message];
  const commands = [checks.typecheck, checks.lint, checks.test].filter(Boolean);
  return commands.length > 0 ? [`The checks: ${redact(commands.join("; "))}`] : [];
}

/** The step that an open request is at. */
export async function openStep(ctx: Context, loaded: Loaded): Promise<Step & { id: OpenStep }> {
  const { request, code } = loaded;
  const id = currentStep(request, code);
  const issued = issuedVerdict(request);
  const pending = issued?.decision === "repair";
  const { verdict } = request.proof;
  const repairing = id === "implement" && verdict !== undefined && !verdict.repaired;
  const trial = trialAt(ctx, loaded, id);
  const asks =
    issued && issued.decision !== "accept" ? trial.asks === "all" : needsConfirmation(trial);
  const guides = await askLinks(ctx, (link) => link.guide?.(ctx, { request, code, step: id }));
  const notes = [
    ...(id === "implement" ? checkNotes(ctx.root, request) : []),
    ...guides.flatMap((guide) => guide.notes ?? []),
  ];
  const own = request.evidence
    .filter(({ spec }) => spec.step === id)
    .map(({ spec, path, required }) => ({ evidence: spec.id, path, required }));
  return {
    id,
    instruction:
      instructionFor(request, id, pending, repairing) +
      (asks ? " Get the user's yes before you run the command." : ""),
    write: [
      ...(id === "prd" ? [{ evidence: "prd", path: prdPath(request), required: true }] : own),
      ...guides.flatMap((guide) => guide.write ?? []),
    ],
    command: advanceCommand(request.id, asks),
    ...reasonsOf(
      issued && issued.decision !== "accept" ? issued.reasons : repairing ? verdict.reasons : [],
    ),
    repairCycle: repairStatus(request).cycleCount || undefined,
    notes: notes.length > 0 ? notes : undefined,
  };
}

/** `done`, for a request that has a handoff. */
export function doneStep(ctx: Context, { request, code }: Loaded): Step | undefined {
  const handoff = findHandoff(ctx.root, request);
  if (!handoff) return undefined;
  const outcome = outcomeOf(request, code);
  const command = outcome === "unverified" ? advanceCommand(request.id) : null;
  const reasons = reasonsOf(outcome === "blocked" ? request.proof.verdict?.reasons : []);
  return {
    id: "done",
    instruction: endings[outcome],
    write: [],
    command,
    outcome,
    handoff,
    ...reasons,
  };
}

/** Writes a skeleton for each document that a step needs and that has no file. The caller holds the lock. */
export function writeSkeletons(ctx: Context, request: Request, step: StepId): void {
  for (const { spec, path, required, missing } of request.evidence) {
    if (spec.step !== step || !required || !missing) continue;
    editText(
      ctx.root,
      path,
      (text) => text ?? evidenceSkeleton(spec, request.id, request.acceptance),
    );
  }
}

/** Keeps a step's command to the session that was named, where another uses the same request id. */
export function inSession<Data extends StepData>(
  ctx: Context,
  report: Report<Data>,
  sessionId?: string,
): Report<Data> {
  const { requestId, step } = report.data;
  if (!sessionId || !step.command) return report;
  const byIdAlone = attempt(() => findRequest(ctx, requestId)?.session.id);
  if (byIdAlone === sessionId) return report;
  const command = `${step.command} ${commandLine("--session-id", sessionId)}`;
  return { ...report, data: { ...report.data, step: { ...step, command } } };
}
