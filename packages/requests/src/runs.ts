import { isOwnedBy, isRunLive, type Run, readRun, runIds } from "@peaks/checks";
import { type NewEvent, stampEvents, stateOf } from "@peaks/gates";
import { attempt, PeaksError } from "@peaks/runtime-fs";
import { ledgerPath } from "./ledger-file.js";
import type { Summary } from "./summary.js";

/** What a request's check runs add to its ledger. */
export interface Runs extends Pick<Summary, "ledger" | "state"> {
  /** The ledger has events that its file lacks, which the next write saves. */
  hasUnsaved: boolean;
  /** One of its checks is running. */
  isChecking: boolean;
}

export function eventOfRun(run: Run): NewEvent<"checked"> {
  const { id, at, name, command, status, seconds, definition, code, tests, detail, log } = run;
  return {
    type: "checked",
    run: id,
    at,
    name,
    command,
    status,
    seconds,
    definition,
    code,
    tests,
    detail,
    log,
  };
}

/** A run records its result by itself, as its caller may be gone by then. This adds such results to the ledger. */
export function withRuns(root: string, summary: Summary): Runs {
  const { ledger, state } = summary;
  const isOwn = (id: string): boolean => isOwnedBy(ledgerPath(summary), id);
  const known = new Set(state.runs.map(({ run }) => run));
  const events = runIds(root, ".json")
    .filter((id) => !known.has(id) && isOwn(id))
    .map((id) => attempt(() => readRun(root, id)))
    .flatMap((run) =>
      run && !(run instanceof PeaksError) && run.name !== "comparison" ? eventOfRun(run) : [],
    );
  const isChecking = runIds(root, ".running").some((id) => isOwn(id) && isRunLive(root, id));
  const [first] = events;
  if (!first) return { ledger, state, hasUnsaved: false, isChecking };
  const whole = [...ledger, ...stampEvents(ledger, events, first.at ?? "", first.run ?? "")];
  return { ledger: whole, state: stateOf(whole), hasUnsaved: true, isChecking };
}
