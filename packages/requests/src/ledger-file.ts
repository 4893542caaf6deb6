import { LedgerEvent, mergeLedgers, type NewEvent, stampEvents } from "@peaks/gates";
import { type Context, FORMAT_VERSION, readJson, writeText } from "@peaks/runtime-fs";
import { fileStem } from "@peaks/text";
import * as v from "valibot";
import type { RequestRef } from "./list.js";

const LedgerFile = v.object({
  events: v.pipe(v.array(LedgerEvent), v.nonEmpty("it has no events")),
});

/** The file that holds a request's ledger. Its lock guards all of the request's files. */
export function ledgerPath({ id, session }: Pick<RequestRef, "id" | "session">): string {
  return `${session.dir}/ledger/${fileStem(id)}.json`;
}

export function readLedger(root: string, path: string): LedgerEvent[] | undefined {
  const events = readJson(root, path, LedgerFile)?.events;
  return events && mergeLedgers(events);
}

/** Writes a whole ledger, one event a line. The caller holds its lock. */
export function writeLedger(
  root: string,
  ref: RequestRef,
  events: readonly LedgerEvent[],
  options?: { sync: boolean },
): void {
  const lines = events.map((event) => JSON.stringify(event)).join(",\n");
  writeText(
    root,
    ledgerPath(ref),
    `{"version":${FORMAT_VERSION},"events":[\n${lines}\n]}\n`,
    options,
  );
}

/** Gives new events their ids and time, to follow a ledger. */
export function stamp(
  ctx: Context,
  ledger: readonly LedgerEvent[],
  events: readonly NewEvent[],
): LedgerEvent[] {
  return stampEvents(
    ledger,
    events,
    ctx.now().toISOString(),
    Math.random().toString(36).slice(2, 10),
  );
}
