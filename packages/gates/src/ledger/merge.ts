import { compareText } from "@peaks/text";
import type { LedgerEvent, NewEvent } from "./events.js";

/** The union of some copies of a ledger, in the one order that every machine gives it. */
export function mergeLedgers(...ledgers: (readonly LedgerEvent[])[]): LedgerEvent[] {
  const byId = new Map(ledgers.flat().map((event) => [event.id, event]));
  return [...byId.values()].sort(
    (a, b) => a.seq - b.seq || compareText(a.at, b.at) || compareText(a.id, b.id),
  );
}

/** New events as they follow a ledger. `writer` must differ from that of any other call. */
export function stampEvents(
  ledger: readonly LedgerEvent[],
  events: readonly NewEvent[],
  at: string,
  writer: string,
): LedgerEvent[] {
  const last = ledger.reduce((highest, { seq }) => Math.max(highest, seq), 0);
  return events.map((event, index) => {
    const seq = last + index + 1;
    return { id: `${writer}-${seq}`, seq, ...event, at: event.at ?? at };
  });
}
