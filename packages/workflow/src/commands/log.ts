import { type HistoryEntry, historyOf } from "@peaks/gates";
import { allRequests, readSummary, requireRequest, type Target } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { checkpointsOf, listSessions, namedSession } from "@peaks/session";

export interface LogEntry extends Omit<HistoryEntry, "kind"> {
  kind: HistoryEntry["kind"] | "checkpoint";
  requestId: string | null;
}

const LIMIT = 100;

/** Transitions, check runs, refusals, bypasses and checkpoints in time order. A long log keeps its end. */
export function log(
  ctx: Context,
  options: Target & { all?: boolean },
): Report<{ entries: LogEntry[]; omitted: number }> {
  const { root } = ctx;
  const only = options.rid === undefined ? undefined : requireRequest(ctx, options);
  const named =
    only?.session ??
    (options.sessionId === undefined ? undefined : namedSession(root, options.sessionId));
  const sessions = named ? [named] : listSessions(root);
  const summaries = (only ? [only] : allRequests(root, sessions)).map((ref) =>
    readSummary(root, ref),
  );
  const warnings = summaries.flatMap(({ damage }) => damage.map(({ message }) => message));
  const checkpoints = sessions
    .flatMap((session) => [...checkpointsOf(root, session, warnings)])
    .filter(({ requestId }) => !only || requestId === only.id)
    .map(
      ({ createdAt, requestId, reason, note }): LogEntry => ({
        at: createdAt,
        kind: "checkpoint",
        requestId,
        text: note ? `${reason}: ${note}` : reason,
      }),
    );
  const history = summaries.flatMap(({ id, ledger }) =>
    historyOf(ledger).map(({ at, kind, text }) => ({ at, kind, requestId: id, text })),
  );
  const entries = [...history, ...checkpoints].sort(
    (a, b) => (Date.parse(a.at) || 0) - (Date.parse(b.at) || 0),
  );
  const omitted = options.all ? 0 : Math.max(0, entries.length - LIMIT);
  return { data: { entries: entries.slice(omitted), omitted }, warnings };
}
