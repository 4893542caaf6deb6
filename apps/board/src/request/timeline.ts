import {
  describeDivergence,
  describeRun,
  type Gate,
  type LedgerEvent,
  type StepId,
} from "@peaks/gates";
import type { Checkpoint } from "@peaks/session";
import { sortBy } from "@peaks/text";
import { checkpointReasons, stepTitles } from "../words.js";

export interface TimelineEntry {
  at: string;
  text: string;
}

const verdicts = {
  pass: "The verdict was a pass.",
  warn: "The verdict was a pass with warnings.",
  "return-to-rd": "The verdict sent the work back.",
  block: "The verdict blocked the work.",
};

const endings = {
  passed: "Closed, with every gate passed.",
  bypassed: "Closed, with waived gates.",
  blocked: "Closed as blocked.",
};

/** An event in plain words. Those that only keep the books have none. */
function sentenceOf(event: LedgerEvent, stepOf: (gate: Gate) => StepId): string | undefined {
  switch (event.type) {
    case "started":
      return `Started as a ${event.requestType} request.`;
    case "passed":
      return `Passed the ${stepTitles[stepOf(event.gate)]} gate.`;
    case "refused":
      // The question that follows says it better.
      if (event.codes.join() === "CONFIRMATION_REQUIRED") return undefined;
      return `Refused at the ${stepTitles[stepOf(event.gate)]} gate: ${event.message}`;
    case "checked":
      return `The check ${describeRun(event)}.`;
    case "asked":
      return `Asked: ${event.question}`;
    case "confirmed":
      return `Agreed to: ${event.question}`;
    case "waived":
      return `Waived (${event.reason}): ${event.message}`;
    case "verdict":
      return verdicts[event.verdict];
    case "repair":
      return `Repair ${event.cycle} began.`;
    case "closed":
      return endings[event.outcome];
    case "returned":
      return `Could not land: ${event.cause.split("\n")[0]}`;
    case "landed":
      return `Landed on ${event.branch} as ${event.commit.slice(0, 7)}.`;
    case "diverged":
      return describeDivergence(event);
    case "grew":
      return `Became a full request, as ${event.why}.`;
    case "moved": {
      const what =
        event.state === "blocked" ? "Blocked" : event.state === "deferred" && "Abandoned";
      return what ? [what, event.note].filter(Boolean).join(": ") : undefined;
    }
    case "noted":
      return event.kind === "bypass" ? undefined : event.text;
    default:
      return undefined;
  }
}

/** What happened to a request, the latest first. Routine checkpoints are left out unless they have a note. */
export function timelineOf(
  ledger: readonly LedgerEvent[],
  checkpoints: readonly Checkpoint[],
  stepOf: (gate: Gate) => StepId,
): TimelineEntry[] {
  const events = ledger.flatMap((event) => {
    const text = !event.quiet && sentenceOf(event, stepOf);
    return text ? { at: event.at, text: event.by ? `${text} (${event.by})` : text } : [];
  });
  const saves = checkpoints
    .filter(({ reason, note }) => note || (reason !== "periodic" && reason !== "artifact-written"))
    .map(({ createdAt: at, reason, note }) => {
      return { at, text: `${checkpointReasons[reason] ?? "Saved"}${note ? `: ${note}` : "."}` };
    });
  const entries = sortBy([...events, ...saves], ({ at }) => Date.parse(at) || 0).reverse();
  // Abandoning moves every role, with the same words.
  return entries.filter(({ text }, at) => text !== entries[at - 1]?.text);
}
