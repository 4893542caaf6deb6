import { kindOf } from "../check-names.js";
import type { EventOf, LedgerEvent, NewEvent } from "./events.js";
import type { RequestState } from "./state.js";

export interface HistoryEntry {
  at: string;
  kind: "transition" | "check" | "refusal" | "bypass" | "note";
  text: string;
}

/** `12 passed, 1 failed`. */
export function describeTests(tests: NonNullable<EventOf<"checked">["tests"]>): string {
  const counts = Object.entries(tests).filter(
    ([status, count]) => count > 0 || status === "passed",
  );
  return counts.map(([status, count]) => `${count} ${status}`).join(", ");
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
    return entry ? { at: event.at, ...entry } : [];
  });
}
