import { count } from "@peaks/text";
import { kindOf } from "../check-names.js";
import type { EventOf, LedgerEvent, NewEvent } from "./events.js";
import type { RequestState } from "./state.js";

export interface HistoryEntry {
  at: string;
  kind: "transition" | "check" | "refusal" | "bypass" | "note";
  text: string;
}

/** `12 tests passed, 1 failed`. */
export function describeTests(tests: NonNullable<EventOf<"checked">["tests"]>): string {
  const counts = Object.entries(tests).filter(
    ([status, number]) => number > 0 || status === "passed",
  );
  return counts
    .map(([status, number], at) => `${at === 0 ? count(number, "test") : number} ${status}`)
    .join(", ");
}

export function describeRun({
  name,
  status,
  seconds,
  command,
  run,
  tests,
}: NewEvent<"checked">): string {
  const isOpaque = run && status === "passed" && kindOf(name).startsWith("test");
  const basis = tests ? `: ${describeTests(tests)}` : isOpaque ? ", by its exit status alone" : "";
  return `${name} ${status} in ${seconds} s (${command})${basis}`;
}

/** The latest run of each check. */
export function latestRuns({ runs }: RequestState): EventOf<"checked">[] {
  return [...new Map(runs.map((run) => [run.name, run])).values()];
}

export function describeWaiver({ message, reason }: EventOf<"waived">): string {
  return `${message} Waived: ${reason}`;
}

export function describeDivergence({ kept }: EventOf<"diverged">): string {
  const both =
    kept.length > 0 ? `, as are the other versions of documents: ${kept.join(", ")}` : "";
  return `Two clones both went on with it. The events of both are kept${both}.`;
}

function entryOf(event: LedgerEvent): Omit<HistoryEntry, "at"> | undefined {
  switch (event.type) {
    case "moved":
      return {
        kind: "transition",
        text: `${event.role} ${event.state}${event.note ? `: ${event.note}` : ""}`,
      };
    case "repair":
      return { kind: "transition", text: `rd spec-locked: ${event.note}` };
    case "checked":
      return { kind: "check", text: describeRun(event) };
    case "refused":
      return { kind: "refusal", text: `${event.gate}: ${event.codes.join(", ")}` };
    case "returned":
      return { kind: "note", text: `could not land: ${event.cause}` };
    case "landed":
      return { kind: "note", text: `landed on ${event.branch} as ${event.commit.slice(0, 12)}` };
    case "diverged":
      return { kind: "note", text: describeDivergence(event) };
    case "noted":
      return { kind: event.kind, text: event.text };
    default:
      return undefined;
  }
}

/** What happened to a request, for people to read. */
export function historyOf(ledger: readonly LedgerEvent[]): HistoryEntry[] {
  return ledger.flatMap((event) => {
    const entry = !event.quiet && entryOf(event);
    if (!entry) return [];
    const text = event.by ? `${entry.text} (by ${event.by})` : entry.text;
    return { at: event.at, kind: entry.kind, text };
  });
}
