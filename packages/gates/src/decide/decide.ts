import { actions } from "../actions.js";
import type { Observations } from "../attempt.js";
import type { Code, RequestFacts } from "../facts.js";
import type { Gate } from "../gates.js";
import type { NewEvent } from "../ledger/events.js";
import { witness } from "../seals.js";
import { whyNotSmall } from "../small.js";
import { advanceGate } from "../step.js";
import { lapsed } from "../weakenings.js";
import { decideAdvance } from "./advance.js";
import { decideAmendment } from "./amend.js";
import { type Decision, type Intent, refuse } from "./decision.js";
import { decideTransition, wayOf } from "./transition.js";

/** The gate that an intent has to pass, which is the one to gather observations for. */
export function gateFor(request: RequestFacts, code: Code, intent: Intent): Gate | undefined {
  if (intent.to === "advance") return advanceGate(request, code);
  return intent.to === "transition" ? wayOf(request, intent).gate : undefined;
}

const decideIntent: typeof decide = (request, code, intent, observed) => {
  if (intent.to !== "advance" && intent.to !== "transition")
    return decideAmendment(request, code, intent);
  if (gateFor(request, code, intent) !== observed?.gate)
    return refuse({
      code: "OUT_OF_ORDER",
      message: "Another call moved the request on meanwhile.",
      fix: actions.next(request.id),
    });
  const why = observed && whyNotSmall({ ...intent, request, code, gate: observed.gate, observed });
  if (why) {
    const message = `It has become a full request, as ${why}.`;
    const refusal = refuse({
      code: "PREREQUISITES_MISSING",
      message,
      fix: actions.next(request.id),
    });
    const events: NewEvent[] = [
      { type: "grew", why },
      { type: "noted", kind: "note", text: message },
    ];
    return { ...(intent.to === "advance" ? { problems: [] } : refusal), events };
  }
  return intent.to === "advance"
    ? decideAdvance(request, code, intent, observed)
    : decideTransition(request, code, intent, observed);
};

/** What follows from an intent. Whether it is granted or refused, what was seen on the way is recorded. */
export function decide(
  request: RequestFacts,
  code: Code,
  intent: Intent,
  observed?: Observations,
): Decision {
  const decision = decideIntent(request, code, intent, observed);
  const undone =
    request.state.closed || code.obstacle
      ? []
      : lapsed(request, { rules: code.rules, ...observed });
  const lapses = undone.map(({ question }): NewEvent => ({ type: "lapsed", question }));
  return { ...decision, events: [...witness(request, code), ...lapses, ...decision.events] };
}
