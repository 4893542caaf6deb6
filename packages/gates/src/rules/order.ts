import type { Role, State } from "../documents/vocabulary.js";
import { isLight } from "../documents/vocabulary.js";
import { hasReached } from "../facts.js";
import type { Gate } from "../gates.js";
import { atLeast } from "../gates.js";
import type { Problem } from "../problems.js";
import { advanceCommand, nextCommand, transitionCommand } from "../problems.js";
import type { Rule } from "../trial.js";
import { awaitsApproval, pendingRuling } from "../trial.js";

const predecessors: { from: Gate; role: Role; state: State }[] = [
  { from: "spec-locked", role: "prd", state: "handed-off" },
  { from: "qa-running", role: "rd", state: "qa-handoff" },
  { from: "close", role: "qa", state: "verdict-issued" },
];

/** Each role waits for the one before it. */
export const rolesInOrder: Rule = ({ request, gate, by }) => {
  if (by === "advance" || isLight(request.type)) return [];
  return predecessors
    .filter(({ from, role, state }) => atLeast(gate, from) && !hasReached(request, role, state))
    .map(({ role, state }) => ({
      code: "OUT_OF_ORDER",
      key: `order:${role}`,
      message: `${role.toUpperCase()} has not reached ${state}.`,
      fix:
        request.documents.prd || role !== "prd"
          ? transitionCommand(request.id, role, state)
          : undefined,
    }));
};

export const verdictAccepted: Rule = (trial) => {
  const found = trial.gate === "close" ? pendingRuling(trial) : undefined;
  if (!found || found.decision === "accept") return [];
  const fix = advanceCommand(trial.request.id);
  return [{ code: "OUT_OF_ORDER", message: `The verdict is ${found.verdict}, not a pass.`, fix }];
};

export const refactorInOrder: Rule = ({ request, gate, observed }): Problem[] => {
  if (!atLeast(gate, "spec-locked") || !awaitsApproval(request)) return [];
  if (gate !== "spec-locked") {
    const fix = `${transitionCommand(request.id, "rd", "spec-locked")} --confirm`;
    return [
      {
        code: "OUT_OF_ORDER",
        key: "order:refactor",
        message: "A refactor may not skip spec-locked.",
        fix,
      },
    ];
  }
  const rival = observed?.rivalRefactor;
  if (!rival) return [];
  return [
    {
      code: "OUT_OF_ORDER",
      key: `order:rival:${rival}`,
      message: `The refactor ${rival} is under way in this worktree. Close or abandon it first.`,
      fix: nextCommand(rival),
    },
  ];
};
