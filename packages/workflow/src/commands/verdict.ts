import type { Aggregate, RepairStatus } from "@peaks/gates";
import {
  actions,
  contentProblems,
  documentedVerdict,
  gapsIn,
  isWaived,
  missingProblem,
  repairStatus,
  unclearProblems,
  unreadableKarpathy,
} from "@peaks/gates";
import { statedVerdict } from "@peaks/gates/documents";
import { readRequest, readSubject, requireRequest, type Target } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { cut } from "@peaks/text";
import { raisedCapWarnings } from "../aftermath.js";
import { refusal } from "../refusal.js";

export interface Aggregated extends Aggregate {
  requestId: string;
  omitted: number;
  /** The optional sources that are absent. */
  notRun: string[];
}

/** Adds up a request's reviews and reports. One that is needed and unreadable is an error, never a pass. */
export async function aggregate(
  ctx: Context,
  target: Target & { all?: boolean },
): Promise<Report<Aggregated>> {
  const { request, code } = await readSubject(ctx, requireRequest(ctx, target));
  const { verdict, reasons } = documentedVerdict(request);
  // A document that states a verdict against the work is readable, whatever else it lacks.
  const lenient = verdict === "block" || verdict === "return-to-rd";
  const problems = request.evidence
    .filter(({ spec }) => spec.step !== "plan")
    .flatMap((evidence) =>
      [
        missingProblem(evidence) ?? [],
        lenient && statedVerdict(evidence.lines) ? [] : contentProblems(evidence, request),
        unclearProblems(evidence, request),
      ].flat(),
    )
    .concat(unreadableKarpathy(request))
    .filter((problem) => !isWaived(problem, request, code));
  if (problems.length > 0)
    throw refusal(`${request.id} has no verdict`, problems, actions.next(request.id));
  const outdated = gapsIn(request, code).filter(({ evidence }) => !evidence.missing);
  const { items, omitted } = cut(reasons, target.all ? reasons.length : 30);
  const notRun = [
    ...(request.karpathy ? [] : ["karpathy-reviewer"]),
    ...(request.mutation ? [] : ["peaks-mut"]),
  ];
  return {
    data: { requestId: request.id, verdict, reasons: items, omitted, notRun },
    warnings: outdated.map(
      ({ evidence }) => `${evidence.path} is outdated, and no gate will accept it.`,
    ),
  };
}

/** How many repair cycles a request has used. Having none left is a negative result. */
export function repairs(
  ctx: Context,
  target: Target,
): Report<RepairStatus & { requestId: string }> {
  const request = readRequest(ctx.root, requireRequest(ctx, target));
  const status = repairStatus(request);
  const failure = {
    code: "REPAIR_CAP_REACHED",
    message: `${request.id} has used all ${status.maxCycles} repair cycles.`,
  };
  return {
    data: { requestId: request.id, ...status },
    warnings: raisedCapWarnings(request),
    ...(status.atCap && {
      failure,
      nextActions: [actions.next(request.id)],
    }),
  };
}
