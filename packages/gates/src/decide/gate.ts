import { nameSome, redact } from "@peaks/text";
import { type Attempt, verdictAt } from "../attempt.js";
import type { AcceptanceItem } from "../documents/prd.js";
import { changeId } from "../facts.js";
import { judge } from "../judge.js";
import type { NewEvent } from "../ledger/events.js";
import type { Problem } from "../problems.js";
import { evidenceAt, staleProblem } from "../rules/evidence.js";
import { itemHashes, sealEvent } from "../seals.js";
import { weakenings } from "../weakenings.js";
import { accept, type Decision, type GateFlags, remark } from "./decision.js";

const strictRefusal: Problem = {
  code: "CONFIRMATION_REQUIRED",
  message: "Strict mode allows no waivers.",
};

/** Waivers of exactly these problems. */
function waive(problems: readonly Problem[], reason: string, change: string): NewEvent<"waived">[] {
  return problems.flatMap(({ key, code, message, perCode, tests }) => {
    const [summary = ""] = message.split(/(?<=\.) (?=[A-Z])|\n/);
    if (!key) return [];
    const onlyFor = perCode ? change : undefined;
    return {
      type: "waived",
      key,
      code,
      message: redact(tests ? `${summary} It covers ${nameSome(tests)}.` : summary),
      reason,
      tests,
      change: onlyFor,
    };
  });
}

/** The problems that are left of an attempt once it has these waivers too. */
function judgeWith(attempt: Attempt, waivers: readonly NewEvent<"waived">[]): Problem[] {
  const { request } = attempt;
  // They are given for the code as it stands, so for this one judgement they hold outright.
  const granted = waivers.map((waiver) => ({
    ...waiver,
    id: "",
    seq: 0,
    at: "",
    change: undefined,
  }));
  const state = { ...request.state, waivers: [...request.state.waivers, ...granted] };
  return judge({ ...attempt, request: { ...request, state } });
}

/** A refusal on the record, with the questions that it puts to the user. Repeating one adds nothing. */
function refusal({ request: { state }, gate }: Attempt, problems: Problem[]): Decision {
  const onlyAsks = problems.every(({ asks }) => asks);
  const asked = problems
    .flatMap(({ asks }) => (asks && (onlyAsks || asks.about !== "step") ? asks : []))
    .filter(({ question }) => !state.questions.some((open) => open.question === question))
    .map((asks): NewEvent => ({ type: "asked", ...asks }));
  const codes = [...new Set(problems.map(({ code }) => code))];
  const message = redact(problems[0]?.message.split("\n")[0] ?? "");
  const isRepeat =
    state.refusal?.message === message && state.refusal.codes.join() === codes.join();
  return {
    problems,
    retryable: true,
    events: isRepeat ? asked : [{ type: "refused", gate, codes, message }, ...asked],
  };
}

/** What the user overruled to pass a gate, and the note that says so in the request's document. */
function overrules(
  attempt: Attempt,
  waivers: readonly NewEvent<"waived">[],
  reason?: string,
): { events: NewEvent[]; note?: string } {
  const { request, code, observed, reaffirm } = attempt;
  const waived = waivers.map(({ code, message }) => `${code} ${message}`).join(" ");
  const bypass = waived && remark(`bypass (${reason}): ${waived}`);
  const reaffirmed = reaffirm && remark(`reaffirmed: ${reaffirm}`);
  const renewed = reaffirm
    ? evidenceAt(attempt).filter((evidence) => staleProblem(evidence, request, code))
    : [];
  const approved = request.state.approvals.map(({ question }) => question);
  const events: NewEvent[] = [
    ...weakenings(request, observed)
      .filter(({ question }) => !approved.includes(question))
      .map((question): NewEvent => ({ type: "confirmed", ...question })),
    ...waivers,
    ...renewed.map((evidence) =>
      sealEvent(evidence, changeId(code.files), itemHashes(request.acceptance)),
    ),
  ];
  if (bypass) events.push({ type: "noted", kind: "bypass", text: bypass });
  if (reaffirmed) events.push({ type: "noted", kind: "note", text: reaffirmed });
  return { events, note: [bypass || reason, reaffirmed].filter(Boolean).join("; ") || undefined };
}

/** Tries a gate. On a pass, `then` gives the events that follow it, from the note and whether anything is waived. */
export function decideGate(
  attempt: Attempt,
  { allowIncomplete, reason }: GateFlags,
  then: (note: string | undefined, bypassed: boolean) => NewEvent[],
): Decision {
  const { request, code, gate, observed } = attempt;
  const change = changeId(code.files);
  const found = judge(attempt);
  if (allowIncomplete && attempt.asks === "all") return refusal(attempt, [...found, strictRefusal]);
  const waivers = allowIncomplete ? waive(found, remark(reason) ?? "", change) : [];
  const problems = waivers.length > 0 ? judgeWith(attempt, waivers) : found;
  if (problems.length > 0) return refusal(attempt, problems);

  const { events, note } = overrules(attempt, waivers, reason);
  const items = request.acceptance.map(({ id, text }) => ({ id, text: redact(text) }));
  const isNew = ({ id }: AcceptanceItem): boolean =>
    !request.state.agreed.some((item) => item.id === id);
  events.push({
    type: "passed",
    gate,
    change,
    items: items.filter(isNew),
    checks: observed?.rules?.policy.checks,
  });
  const verdict = verdictAt(attempt);
  const cycle = request.state.cycles;
  if (verdict)
    events.push({
      type: "verdict",
      verdict: verdict.verdict,
      reasons: verdict.reasons,
      cycle,
      change,
    });
  return accept(...events, ...then(note, waivers.length + request.state.waivers.length > 0));
}
