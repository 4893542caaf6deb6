import type { Problem, Ruling } from "@peaks/gates";
import { cycleNote, issue, repairStatus } from "@peaks/gates";
import type { Request } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { commandLine, oneLine } from "@peaks/text";
import { addEvent, applyMoves, editRole } from "./moves.js";

export function reopenCommand(id: string, reason = "the user wants another try"): string {
  return commandLine("peaks", "request", "reopen", id, "--reason", oneLine(reason), "--confirm");
}

/** Says so if the project allows more cycles than it did when the request began. */
export function raisedCapWarnings({ id, config, cycleLimit }: Request): string[] {
  if (config.maxRepairCycles <= cycleLimit) return [];
  return [
    `${id} keeps the maxRepairCycles of ${cycleLimit} that it began with. At the cap, \`peaks request reopen\` grants one more.`,
  ];
}

/** Why no repair cycle may start, if none may. */
export function cycleProblem(request: Request, { verdict }: Ruling): Problem | undefined {
  const { atCap, maxCycles } = repairStatus(request);
  const advice = "Close it as blocked with `peaks advance`; only the user can reopen it.";
  if (verdict === "block")
    return {
      code: "OUT_OF_ORDER",
      message: `The verdict is block, which allows no repair cycle. ${advice}`,
    };
  return atCap
    ? { code: "REPAIR_CAP_REACHED", message: `All ${maxCycles} repair cycles are used. ${advice}` }
    : undefined;
}

/** Makes sure that the proof holds the verdict which the documents gave. */
export function adoptVerdict(request: Request, found: Ruling): void {
  const { verdict } = request.proof;
  const recorded = verdict?.cycles === repairStatus(request).cycleCount ? verdict : undefined;
  if (recorded?.verdict !== found.verdict)
    Object.assign(request.proof, issue(request, found, recorded?.tree));
}

/**
 * Sends RD back to spec-locked and QA back to draft. RD's note is written last, as that is what
 * counts the cycle: after a crash the verdict still stands. The caller holds the request's lock.
 */
export function startCycle(ctx: Context, request: Request, found: Ruling, remark?: string): void {
  const at = ctx.now().toISOString();
  const note = cycleNote(repairStatus(request).cycleCount + 1, found.reasons, remark);
  adoptVerdict(request, found);
  request.proof.reached &&= "spec-locked";
  addEvent(request, "transition", `rd spec-locked: ${note}`, at);
  applyMoves(ctx, request, { qa: "draft" });
  editRole(ctx, request, "rd", { at, state: "spec-locked", note, newRound: true });
}
