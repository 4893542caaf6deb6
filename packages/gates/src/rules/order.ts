import { actions } from "../actions.js";
import { awaitsApproval, type Rule, verdictAt } from "../attempt.js";
import { isLight, type Role, type State } from "../documents/vocabulary.js";
import { atLeast, type Gate } from "../gates.js";
import { hasReached } from "../ledger/state.js";
import type { Problem } from "../problems.js";

const predecessors: { from: Gate; role: Role; state: State }[] = [
  { from: "spec-locked", role: "prd", state: "handed-off" },
  { from: "qa-running", role: "rd", state: "qa-handoff" },
  { from: "close", role: "qa", state: "verdict-issued" },
];

/** Each role waits for the one before it. */
export const rolesInOrder: Rule = ({ request, gate, by }) => {
  if (by === "advance" || isLight(request.state.type)) return [];
  return predecessors
    .filter(
      ({ from, role, state }) => atLeast(gate, from) && !hasReached(request.state, role, state),
    )
    .map(({ role, state }) => ({
      code: "OUT_OF_ORDER",
      key: `order:${role}`,
      message: `${role.toUpperCase()} has not reached ${state}.`,
      fix: request.prd || role !== "prd" ? actions.transition(request.id, role, state) : undefined,
    }));
};

export const verdictAccepted: Rule = (attempt) => {
  const found = attempt.gate === "close" ? verdictAt(attempt) : undefined;
  if (!found || found.leadsTo === "accept") return [];
  const fix = actions.advance(attempt.request.id);
  return [{ code: "OUT_OF_ORDER", message: `The verdict is ${found.verdict}, not a pass.`, fix }];
};

export const refactorInOrder: Rule = ({ request, gate, observed }): Problem[] => {
  if (!atLeast(gate, "spec-locked") || !awaitsApproval(request)) return [];
  if (gate !== "spec-locked") {
    const fix = actions.transition(request.id, "rd", "spec-locked").with("--confirm");
    const message = "A refactor may not skip spec-locked.";
    return [{ code: "OUT_OF_ORDER", key: "order:refactor", message, fix }];
  }
  const rival = observed?.rivalRefactor;
  if (!rival) return [];
  const message = `The refactor ${rival} is under way in this worktree. Close or abandon it first.`;
  return [{ code: "OUT_OF_ORDER", key: `order:rival:${rival}`, message, fix: actions.next(rival) }];
};
