import { type Aggregate, describeReason } from "../aggregate.js";
import { isLight } from "../documents/vocabulary.js";
import { type Code, changeId, type RequestFacts } from "../facts.js";
import type { Moves } from "../gates.js";
import type { EventOf, NewEvent } from "../ledger/events.js";
import { hasReached } from "../ledger/state.js";
import { moveEvents, remark } from "./decision.js";

/** The event that records a verdict, unless this round already has that one on record. */
export function verdictEvents(
  { state }: RequestFacts,
  { verdict, reasons }: Aggregate,
): NewEvent[] {
  const recorded = state.verdict?.cycle === state.cycles ? state.verdict : undefined;
  if (recorded?.verdict === verdict) return [];
  return [{ type: "verdict", verdict, reasons, cycle: state.cycles, change: recorded?.change }];
}

/** Sends RD back to spec-locked and QA back to draft, under the next cycle's number. */
export function repairEvents(
  { state }: RequestFacts,
  { reasons }: Aggregate,
  reason?: string,
): NewEvent[] {
  const cycle = state.cycles + 1;
  const texts = [...reasons.slice(0, 10).map(describeReason), reason].filter(Boolean).join("; ");
  const note = `QA return-to-rd cycle ${cycle}: ${remark(texts) || "more work after the verdict"}`;
  return [{ type: "repair", cycle, note }, ...moveEvents({ qa: "draft" })];
}

/** Fixes a request's outcome, and moves its roles to their last states. */
export function closingEvents(
  { state }: RequestFacts,
  code: Code,
  outcome: EventOf<"closed">["outcome"],
  moves: Moves = {},
  note?: string,
): NewEvent[] {
  const qaBehind = !isLight(state.type) && !hasReached(state, "qa", "verdict-issued");
  const last: Moves = {
    ...moves,
    ...(qaBehind && { qa: "verdict-issued" }),
    rd: outcome === "blocked" ? "blocked" : "handed-off",
    sc: "handed-off",
  };
  return [{ type: "closed", outcome, change: changeId(code.files) }, ...moveEvents(last, note)];
}
