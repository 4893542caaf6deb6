import { actions } from "../actions.js";
import type { Observations } from "../attempt.js";
import { isParked } from "../documents/vocabulary.js";
import type { Code, RequestFacts } from "../facts.js";
import { type Gate, gateOf, type Moves } from "../gates.js";
import { hasReached } from "../ledger/state.js";
import { closedProblem, type Problem } from "../problems.js";
import { pauseProblem } from "../rules/confirmation.js";
import { documentedVerdict, issuedVerdict, repairStatus, type WeighedVerdict } from "../verdict.js";
import { accept, type Decision, type Intent, moveEvents, refuse } from "./decision.js";
import { repairEvents, verdictEvents } from "./endings.js";
import { decideGate } from "./gate.js";

type Move = Extract<Intent, { to: "transition" }>;

/** A move has a gate, or starts a repair cycle, or is just recorded, or can never be allowed. */
type Way = { gate?: Gate; cycle?: WeighedVerdict; problem?: Problem };

function cycleProblem(request: RequestFacts, { verdict }: WeighedVerdict): Problem | undefined {
  const { atCap, maxCycles } = repairStatus(request);
  const advice = "Close it as blocked with `peaks advance`; only the user can reopen it.";
  const fix = actions.advance(request.id);
  const refusal = (code: Problem["code"], why: string): Problem => ({
    code,
    message: `${why} ${advice}`,
    fix,
  });
  if (verdict === "block")
    return refusal("OUT_OF_ORDER", "The verdict is block, which allows no repair cycle.");
  return atCap
    ? refusal("REPAIR_CAP_REACHED", `All ${maxCycles} repair cycles are used.`)
    : undefined;
}

/** Whether a move leaves a verdict against the work as it is: it parks, stays, or closes a block. */
function respects(request: RequestFacts, { role, state }: Move, verdict: WeighedVerdict): boolean {
  const { roles, parked } = request.state;
  const stays =
    state === (isParked(roles[role]) ? parked[role] : roles[role]) &&
    documentedVerdict(request).verdict === verdict.verdict;
  return (
    isParked(state) || stays || (verdict.leadsTo === "block" && gateOf(role, state) === "close")
  );
}

export function wayOf(request: RequestFacts, move: Move): Way {
  const { id, prd } = request;
  const { role, state } = move;
  if (role === "prd" && !prd) {
    const fix = actions.initRole(id, "prd");
    return { problem: { code: "REQUEST_NOT_FOUND", message: "It has no PRD.", fix } };
  }
  if (request.state.closed)
    return role === "sc" || request.state.roles[role] === state
      ? {}
      : { problem: closedProblem(request) };
  const verdict = issuedVerdict(request);
  if (verdict && role === "rd" && state === "spec-locked")
    return { cycle: verdict, problem: cycleProblem(request, verdict) };
  if (!verdict || verdict.leadsTo === "accept" || role === "prd" || role === "ui")
    return { gate: gateOf(role, state) };
  const message = `QA has issued ${verdict.verdict}. Only a repair cycle allows a new verdict.`;
  return respects(request, move, verdict)
    ? {}
    : { problem: { code: "OUT_OF_ORDER", message, fix: actions.advance(id) } };
}

export function decideTransition(
  request: RequestFacts,
  code: Code,
  move: Move,
  observed?: Observations,
): Decision {
  const { role, state, asks, confirm, reason } = move;
  const { gate, cycle, problem } = wayOf(request, move);
  if (problem) return refuse(problem);
  if (cycle && asks === "all" && !confirm) return refuse(pauseProblem("the verdict"));
  if (cycle)
    return accept(...verdictEvents(request, cycle), ...repairEvents(request, cycle, reason));
  if (!gate) return accept(...moveEvents({ [role]: state }, reason));
  // A verdict from before RD went back to work says nothing about what it hands over next.
  const handsOver =
    role === "rd" && state === "qa-handoff" && !hasReached(request.state, "rd", state);
  const moves: Moves = {
    [role]: state,
    ...(handsOver && hasReached(request.state, "qa", "verdict-issued") && { qa: "draft" }),
  };
  return decideGate({ ...move, request, code, gate, by: "transition", observed }, move, (note) =>
    moveEvents(moves, note),
  );
}
