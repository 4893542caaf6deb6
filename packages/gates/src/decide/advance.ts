import { type Attempt, type Observations, verdictAt } from "../attempt.js";
import { isLight, isParked, roles } from "../documents/vocabulary.js";
import type { Code, RequestFacts } from "../facts.js";
import { type Moves, stepGate } from "../gates.js";
import { hasReached } from "../ledger/state.js";
import { abandonedProblem, obstacleProblem } from "../problems.js";
import { strayProblems } from "../rules/change.js";
import { pauseProblem } from "../rules/confirmation.js";
import { currentStep, gateAt, type OpenStep } from "../step.js";
import { adverseVerdict, type WeighedVerdict } from "../verdict.js";
import { accept, type Decision, type GateFlags, moveEvents, refuse } from "./decision.js";
import { closingEvents, repairEvents, verdictEvents } from "./endings.js";
import { decideGate } from "./gate.js";

/** The states that passing a step records. A step done again moves no role back. */
function movesAt({ state }: RequestFacts, step: OpenStep): Moves {
  const moves: Moves = isLight(state.type) ? {} : { ...stepGate(step, state.small).moves };
  const firstHandover = step === "review" && !hasReached(state, "rd", "qa-handoff");
  for (const role of roles) {
    const [target, current] = [moves[role], state.roles[role]];
    if (!target || !hasReached(state, role, target) || (role === "qa" && firstHandover)) continue;
    moves[role] = isParked(current) ? state.parked[role] : current;
  }
  return moves;
}

/** Acts on a verdict against the work that was issued earlier. */
function actOn(
  verdict: WeighedVerdict,
  request: RequestFacts,
  code: Code,
  { asks, confirm }: GateFlags,
): Decision {
  const blocks = verdict.leadsTo === "block";
  const problems = [
    ...(blocks ? [obstacleProblem(request, code) ?? strayProblems(request, code)].flat() : []),
    ...(asks === "all" && !confirm ? [pauseProblem("the verdict")] : []),
  ];
  if (problems.length > 0) return refuse(...problems);
  const next = blocks ? closingEvents(request, code, "blocked") : repairEvents(request, verdict);
  return accept(...verdictEvents(request, verdict), ...next);
}

export function decideAdvance(
  request: RequestFacts,
  code: Code,
  flags: GateFlags,
  observed?: Observations,
): Decision {
  if (request.state.closed) return accept();
  const [abandoned, adverse] = [abandonedProblem(request), adverseVerdict(request)];
  if (abandoned) return refuse(abandoned);
  if (adverse) return actOn(adverse, request, code, flags);
  const step = currentStep(request, code);
  const attempt: Attempt = {
    ...flags,
    request,
    code,
    gate: gateAt(request, step),
    by: "advance",
    observed,
  };
  return decideGate(attempt, flags, (note, bypassed) => {
    const [moves, verdict] = [movesAt(request, step), verdictAt(attempt)];
    if (verdict?.leadsTo === "block") return closingEvents(request, code, "blocked", moves, note);
    if (attempt.gate === "close" || verdict?.leadsTo === "accept")
      return closingEvents(request, code, bypassed ? "bypassed" : "passed", moves, note);
    return [...moveEvents(moves, note), ...(verdict ? repairEvents(request, verdict) : [])];
  });
}
