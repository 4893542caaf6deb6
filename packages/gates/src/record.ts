import type { RequestFacts } from "./facts.js";
import { atLeast } from "./gates.js";
import type { Problem } from "./problems.js";
import type { Proof, Waiver } from "./proof.js";
import { repairStatus } from "./repair.js";
import { weakenings } from "./rules/confirmation.js";
import { seal } from "./seals.js";
import type { Trial } from "./trial.js";
import { awaitsApproval, pendingRuling } from "./trial.js";
import type { Ruling } from "./verdict.js";

/** Waivers of exactly these problems. `tree` gives the id of the code as it stands. */
export function waive(
  problems: readonly Problem[],
  reason: string,
  at: string,
  tree: () => string,
): Waiver[] {
  return problems.flatMap(({ key, code, message, perCode }) => {
    const [summary = ""] = message.split(/(?<=\.) (?=[A-Z])|\n/);
    return key
      ? { key, code, message: summary, reason, at, tree: perCode ? tree() : undefined }
      : [];
  });
}

/** The record of a verdict at the moment when it is issued. */
export function issue(
  request: RequestFacts,
  { verdict, reasons }: Ruling,
  tree?: string,
): Pick<Proof, "verdict" | "warnedAt"> {
  const { cycleCount: cycles } = repairStatus(request);
  const { warnedAt, reached } = request.proof;
  const firstWarn = verdict === "warn" ? (reached ? cycles : 0) : undefined;
  return { verdict: { verdict, reasons, cycles, tree }, warnedAt: warnedAt ?? firstWarn };
}

/** What passing a gate adds to the proof. `tree` gives the id of the code as it stands. */
export function afterPassing(trial: Trial, tree: () => string): Partial<Proof> {
  const { request, code, gate } = trial;
  const { reached, verdict, confirmed, refactorApproved } = request.proof;
  const found = pendingRuling(trial);
  const repaired =
    verdict && atLeast(gate, "implemented") && verdict.cycles < repairStatus(request).cycleCount;
  const approved =
    request.type === "refactor" && (atLeast(gate, "spec-locked") || !awaitsApproval(request));
  return {
    reached: reached && (atLeast(reached, gate) ? reached : gate),
    acceptanceIds: request.acceptance.map(({ id }) => id),
    refactorApproved: approved || refactorApproved,
    confirmed: [...confirmed, ...weakenings(trial)],
    ...(repaired && { verdict: { ...verdict, repaired } }),
    ...(atLeast(gate, "qa-handoff") && seal(request, code, gate, tree())),
    ...(found && issue(request, found, tree())),
  };
}
