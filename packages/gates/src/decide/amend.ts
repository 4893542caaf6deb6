import { redact } from "@peaks/text";
import { actions } from "../actions.js";
import { evidenceFor } from "../documents/evidence-table.js";
import type { RequestType, Role, State } from "../documents/vocabulary.js";
import { isLight, roles } from "../documents/vocabulary.js";
import type { Code, RequestFacts } from "../facts.js";
import type { NewEvent, Policy } from "../ledger/events.js";
import { hasBegun } from "../ledger/state.js";
import { abandonedProblem, closedProblem } from "../problems.js";
import { blockingProblems } from "../rules/evidence.js";
import { outdating, sealEvent } from "../seals.js";
import { issuedVerdict, repairStatus } from "../verdict.js";
import { accept, type Decision, moveEvents, refuse, remark } from "./decision.js";
import { verdictEvents } from "./endings.js";

/** What can be done to a request without trying a gate. `look` only records what is there. */
export type Amendment =
  | { to: "look" | "revive" | "withdraw-waivers" }
  | { to: "add-role"; role: Role }
  | { to: "abandon"; reason: string }
  | { to: "retype"; type: RequestType; reason: string }
  | { to: "rebase"; base: unknown; commit: string; reason: string }
  | { to: "reopen"; reason: string; confirm?: boolean; granted: number }
  | { to: "begin-implementation"; base: unknown; policy: Policy }
  | { to: "hand-over"; mode: string | null }
  | { to: "give-back"; cause: string; conflicts?: string[] }
  | { to: "land"; branch: string; commit: string };

type Asked<To extends Amendment["to"]> = Extract<Amendment, { to: To }>;

const note = (text: string, everywhere?: boolean): NewEvent => ({
  type: "noted",
  kind: "note",
  text: remark(text) ?? "",
  everywhere,
});

function retype(request: RequestFacts, { type, reason }: Asked<"retype">): Decision {
  const { id, state, evidence } = request;
  const kept = evidenceFor(type);
  const dropped = evidence.filter(({ spec }) => !kept.includes(spec)).flatMap(blockingProblems);
  if (dropped.length > 0)
    return refuse(...dropped.map((problem) => ({ ...problem, fix: actions.next(id) })));
  const needsPrd = state.roles.prd && isLight(state.type) && !isLight(type);
  return accept(
    { type: "retyped", requestType: type },
    note(`retyped from ${state.type} to ${type}: ${reason}`, true),
    ...moveEvents(needsPrd ? { prd: "draft" } : {}),
  );
}

/** Moving the base must not renew a document, so each that is outdated is sealed to code that matches nothing. */
function rebase(
  request: RequestFacts,
  code: Code,
  { base, commit, reason }: Asked<"rebase">,
): Decision {
  const outdated = request.evidence.filter(
    (evidence) => outdating(evidence, request, code).files.length > 0,
  );
  return accept(
    ...outdated.map((evidence) => sealEvent(evidence, "before-rebase")),
    { type: "based", base, restart: true },
    note(`rebased onto ${commit.slice(0, 12)}: ${reason}`, true),
  );
}

function reopen(request: RequestFacts, { reason, confirm, granted }: Asked<"reopen">): Decision {
  const { id, state, handoff } = request;
  const verdict = issuedVerdict(request);
  const { cycleCount, maxCycles, atCap } = repairStatus(request);
  if (!state.closed && !handoff) {
    const abandoned = abandonedProblem(request);
    if (abandoned) return refuse(abandoned);
    if (verdict?.leadsTo !== "block" && !atCap)
      return refuse({
        code: "OUT_OF_ORDER",
        message: "It is still open, with repair cycles left.",
        fix: actions.next(id),
      });
  }
  if (!confirm) {
    const message = "Reopening is the user's decision. Add --confirm once they agree.";
    return refuse({ code: "CONFIRMATION_REQUIRED", message, fix: actions.reopen(id, reason) });
  }
  const events: NewEvent[] = [
    ...moveEvents(
      state.closed ? { rd: isLight(state.type) ? "spec-locked" : "qa-handoff", sc: "draft" } : {},
    ),
    ...(verdict?.leadsTo === "block"
      ? verdictEvents(request, { ...verdict, verdict: "return-to-rd" })
      : []),
    // More cycles may have been used than a limit that was lowered since allows.
    { type: "reopened", granted: granted + Math.max(0, cycleCount - maxCycles) },
    note(`reopened: ${reason}`, true),
  ];
  return { ...accept(...events), setAside: "handoff" };
}

/** Opens a passed request at `implement` again. That costs no cycle, and a review holds while its code does. */
function giveBack({ state }: RequestFacts, { cause, conflicts }: Asked<"give-back">): Decision {
  if (!state.closed) return accept();
  const moves = moveEvents({ rd: "spec-locked", qa: state.roles.qa && "draft", sc: "draft" });
  return {
    ...accept({ type: "returned", cause: redact(cause), conflicts }, ...moves),
    setAside: "handoff",
  };
}

/** Moves each role for which `to` gives a state. */
function moveAll(
  { state }: RequestFacts,
  why: string,
  to: (role: Role) => State | undefined,
): Decision {
  const moves = Object.fromEntries(roles.map((role) => [role, state.roles[role] && to(role)]));
  return accept(...moveEvents(moves, why));
}

export function decideAmendment(request: RequestFacts, code: Code, intent: Amendment): Decision {
  const { state } = request;
  const [closed, abandoned] = [closedProblem(request), abandonedProblem(request)];
  switch (intent.to) {
    case "look":
      return accept();
    case "add-role":
      return state.roles[intent.role]
        ? accept()
        : accept({ type: "moved", role: intent.role, state: "draft", quiet: true });
    case "abandon":
      if (closed) return refuse(closed);
      return moveAll(request, `user-requested-abandon: ${intent.reason}`, () => "deferred");
    case "revive":
      return moveAll(request, "taken up again", (role) =>
        state.roles[role] === "deferred" ? (state.parked[role] ?? "draft") : undefined,
      );
    case "retype":
    case "rebase": {
      const problem = closed ?? abandoned;
      if (problem) return refuse(problem);
      return intent.to === "retype" ? retype(request, intent) : rebase(request, code, intent);
    }
    case "reopen":
      return reopen(request, intent);
    case "begin-implementation":
      if (hasBegun(state)) return accept();
      return accept(
        { type: "based", base: intent.base, policy: intent.policy, restart: true },
        { type: "assigned", started: true },
        note("implementation begins: changes count from here"),
      );
    case "hand-over":
      return accept({ type: "assigned", mode: intent.mode });
    case "give-back":
      return giveBack(request, intent);
    case "land":
      return accept({ type: "landed", branch: intent.branch, commit: intent.commit });
    case "withdraw-waivers": {
      if (state.waivers.length === 0) return accept();
      const moves = moveEvents(
        { rd: "spec-locked", qa: "draft" },
        "waivers withdrawn for another try",
      );
      return {
        ...accept({ type: "withdrawn" }, { type: "assigned", started: true }, ...moves),
        setAside: "reviews",
      };
    }
  }
}
