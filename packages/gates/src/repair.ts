import { describeReason } from "./aggregate.js";
import type { Verdict } from "./documents/review.js";
import type { RequestFacts } from "./facts.js";
import type { Reason } from "./proof.js";

export interface RepairStatus {
  cycleCount: number;
  maxCycles: number;
  remaining: number;
  atCap: boolean;
}

const CYCLE_NOTE = /^QA (?:return-to-rd )?cycle \d+ ?[:：]/i;

/** Cycles are counted from RD's notes. Deleting a note gives none back. */
export function repairStatus({ documents, proof, cycleLimit }: RequestFacts): RepairStatus {
  const notes = documents.rd?.notes.filter(({ text }) => CYCLE_NOTE.test(text)) ?? [];
  const recorded = proof.verdict?.cycles ?? 0;
  const begunSince = notes.some(({ text }) => text.includes(` cycle ${recorded + 1}:`));
  const cycleCount = Math.max(notes.length, recorded + Number(begunSince));
  const maxCycles = cycleLimit + proof.extraCycles;
  const remaining = Math.max(0, maxCycles - cycleCount);
  return { cycleCount, maxCycles, remaining, atCap: remaining === 0 };
}

export function cycleNote(cycle: number, reasons: readonly Reason[], remark?: string): string {
  const texts = [
    ...reasons.slice(0, 10).map(describeReason),
    remark?.replace(CYCLE_NOTE, "").trim(),
  ];
  return `QA return-to-rd cycle ${cycle}: ${texts.filter(Boolean).join("; ") || "more work after the verdict"}`;
}

/** Once there is a verdict peaks numbers the cycles, so a note that only speaks of one is no new one. */
export function asRemark({ proof }: RequestFacts, note: string): string {
  return proof.verdict && CYCLE_NOTE.test(note) ? `about ${note}` : note;
}

/** What follows from a verdict: closing, a repair cycle, or a blocked handoff. */
export type Decision = "accept" | "repair" | "block";

export function decide(request: RequestFacts, verdict: Verdict): Decision {
  const { cycleCount, atCap } = repairStatus(request);
  if (verdict === "pass") return "accept";
  if (verdict === "block") return "block";
  if (verdict === "return-to-rd") return atCap ? "block" : "repair";
  // Without records of its own, peaks takes an earlier cycle for the one that a warn is owed.
  const { reached, warnedAt = reached ? cycleCount : 0 } = request.proof;
  return atCap || cycleCount > warnedAt ? "accept" : "repair";
}

/** Whether a block or the repair cap stands, so that another try is the user's to grant. */
export function isStopped(request: RequestFacts): boolean {
  const { closed, verdict } = request.proof;
  return (
    closed?.outcome === "blocked" || verdict?.verdict === "block" || repairStatus(request).atCap
  );
}
