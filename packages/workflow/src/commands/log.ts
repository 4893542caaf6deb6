import type { RequestRef, Target } from "@peaks/requests";
import { allRequests, readProof, readSummary, requireRequest } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { orWarn } from "@peaks/runtime-fs";
import { checkpointsOf, listSessions, namedSession } from "@peaks/session";

export interface LogEntry {
  at: string;
  kind: "transition" | "check" | "bypass" | "note" | "checkpoint";
  requestId: string | null;
  text: string;
}

const LIMIT = 100;

/** What peaks recorded about a request, and the notes in its documents that it did not write. */
function entriesOf(root: string, ref: RequestRef, warnings: string[]): LogEntry[] {
  const events = orWarn(warnings, () => readProof(root, ref))?.events ?? [];
  const { documents, damage } = readSummary(root, ref);
  warnings.push(...damage.map(({ message }) => message));
  const foreign = Object.values(documents).flatMap(({ role, notes }) =>
    notes
      .filter((note) => !events.some(({ text }) => text.endsWith(note.text)))
      .map(({ at, text }) => ({ at, kind: "transition" as const, text: `${role}: ${text}` })),
  );
  return [...events, ...foreign].map(({ at, kind, text }) => ({
    at,
    kind,
    requestId: ref.id,
    text,
  }));
}

/** Transitions, check runs, bypasses and checkpoints in time order. A long log keeps its end. */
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
  const warnings: string[] = [];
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
  const entries = [
    ...(only ? [only] : allRequests(root, sessions)).flatMap((ref) =>
      entriesOf(root, ref, warnings),
    ),
    ...checkpoints,
  ];
  entries.sort((a, b) => (Date.parse(a.at) || 0) - (Date.parse(b.at) || 0));
  const omitted = options.all ? 0 : Math.max(0, entries.length - LIMIT);
  return { data: { entries: entries.slice(omitted), omitted }, warnings };
}
