import {
  allRequests,
  findRequest,
  hasEnded,
  lostRequests,
  openAmong,
  type RequestRef,
  readSummary,
  requestNotFound,
  type Summary,
  type Target,
  teamRequests,
} from "@peaks/requests";
import { attempt, type Context, PeaksError } from "@peaks/runtime-fs";
import { currentSession, listSessions, namedSession, type Session } from "@peaks/session";
import type { Action } from "@peaks/text";
import { byPriority } from "./choose.js";

export interface Selection {
  current: Session | undefined;
  /** The request to speak of: the one asked for, else the first open one, else the last completed. */
  primary: Summary | undefined;
  /** Every open request, in order of priority. */
  open: Summary[];
  /** Whether another session has a request with the primary's id. */
  ambiguous: boolean;
  warnings: string[];
  nextActions: Action[];
}

/** Other clones' requests come after this one's own. Any older one can be asked for by its id. */
const TEAM_QUERY = { from: ["open"], limit: 20 } as const;

function lastCompleted(
  root: string,
  refs: readonly RequestRef[],
  current: Session | undefined,
): Summary | undefined {
  return refs
    .filter((ref) => ref.session.dir === current?.dir && hasEnded(root, ref))
    .map((ref) => readSummary(root, ref))
    .sort((a, b) => b.state.updatedAt - a.state.updatedAt)[0];
}

/** Looks through the sessions for the work that matters most. */
export function selectRequest(ctx: Context, { rid, sessionId }: Target): Selection {
  const { root } = ctx;
  const sessions = sessionId === undefined ? listSessions(root) : [namedSession(root, sessionId)];
  const found = attempt(() => currentSession(ctx, sessionId));
  const [current, fault] = found instanceof PeaksError ? [undefined, found] : [found];
  const warnings = fault ? [fault.message] : [];
  const refs = allRequests(root, sessions, (path) =>
    warnings.push(`${path} is left out, as its request id is not valid.`),
  );
  const lost = sessionId === undefined ? lostRequests(root, refs, ["open"]) : [];
  const own = [...refs, ...lost];
  const sent = sessionId === undefined ? teamRequests(root, own, TEAM_QUERY) : [];
  const open = [...byPriority(openAmong(root, own), current), ...openAmong(root, sent)];
  const asked = (id: string): Summary => {
    const ref = open.find((summary) => summary.id === id) ?? findRequest(ctx, id, sessionId);
    if (!ref) throw requestNotFound(root, id);
    return readSummary(root, ref);
  };
  const primary = rid === undefined ? (open[0] ?? lastCompleted(root, refs, current)) : asked(rid);
  const ambiguous =
    sessionId !== undefined || refs.filter(({ id }) => id === primary?.id).length > 1;
  return { current, primary, open, ambiguous, warnings, nextActions: fault?.nextActions ?? [] };
}
