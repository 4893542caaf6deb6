import { actions, isAbandoned } from "@peaks/gates";
import { attempt, type Context, otherCheckouts, PeaksError, parseId } from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import { currentSession, listSessions, namedSession, ownSession } from "@peaks/session";
import { action, nameSome } from "@peaks/text";
import { lostRequests } from "./copies/place.js";
import { teamRequests } from "./copies/team.js";
import { findHandoff } from "./evidence-files.js";
import { allRequests, type RequestRef, requestsIn } from "./list.js";
import { readSummary, type Summary } from "./summary.js";

/** Which request a command means. */
export interface Target {
  rid?: string;
  sessionId?: string;
}

/**
 * A request by id: in the session named, or else in any, the current one first and then the newest.
 * One that is only in the safety copy comes after those, and another clone's last.
 */
export function findRequest(ctx: Context, id: string, sessionId?: string): RequestRef | undefined {
  parseId(id, "request id");
  const isIt = (ref: RequestRef): boolean => ref.id === id;
  const session = currentSession(ctx, sessionId);
  const here = session && requestsIn(ctx.root, session).find(isIt);
  if (here || sessionId !== undefined) return here;
  const all = allRequests(ctx.root);
  const found = all.filter(isIt);
  if (found.length === 0) found.push(...lostRequests(ctx.root, all).filter(isIt));
  if (found.length === 0) found.push(...teamRequests(ctx.root, all, { prefix: id }).filter(isIt));
  const updatedAt = (ref: RequestRef): number => readSummary(ctx.root, ref).state.updatedAt;
  return found.sort((a, b) => updatedAt(b) - updatedAt(a))[0];
}

/** Whether a request has a handoff. One that cannot be read leaves the request open, to be reported. */
export function hasEnded(root: string, ref: RequestRef): boolean {
  return typeof attempt(() => findHandoff(root, ref)) === "string";
}

/** Those of these requests that are neither complete nor abandoned. */
export function openAmong(root: string, refs: readonly RequestRef[]): Summary[] {
  return refs
    .filter((ref) => !hasEnded(root, ref))
    .map((ref) => readSummary(root, ref))
    .filter(({ state }) => !isAbandoned(state));
}

/** The open requests of the project, or of these sessions. */
export function openRequests(
  root: string,
  sessions: readonly Session[] = listSessions(root),
): Summary[] {
  return openAmong(root, allRequests(root, sessions));
}

/** Has the command run again in the checkout that a request is in. */
export function requestElsewhere(requestId: string, project: string): PeaksError {
  return new PeaksError("REQUEST_ELSEWHERE", `${requestId} is in the checkout ${project}.`, {
    data: { requestId, project },
  });
}

/** The error for a request that this checkout lacks. A work definition's may be in its own worktree. */
export function requestNotFound(root: string, id: string): PeaksError {
  const project = (id.includes("--wd-") ? otherCheckouts(root) : []).find((checkout) =>
    allRequests(checkout).some((ref) => ref.id === id),
  );
  if (project) return requestElsewhere(id, project);
  return new PeaksError("REQUEST_NOT_FOUND", `There is no request ${id}.`, {
    nextActions: [action("peaks request list")],
  });
}

/** Refuses to work on a request in the safety copy. */
export function refuseCopy({ id, isCopy, isTeams }: RequestRef): void {
  if (!isCopy) return;
  const message = isTeams
    ? `${id} was begun in another clone. Take it over on the user's word.`
    : `The files of ${id} are gone from this checkout, and its safety copy has them. Put it back on the user's word.`;
  throw new PeaksError("RESUME_REQUIRED", message, {
    nextActions: [actions.accept(id)],
  });
}

/** The request named or, with none named, the one that is open in this window's session. */
export function requireRequest(ctx: Context, { rid, sessionId }: Target): RequestRef {
  const { root } = ctx;
  if (rid !== undefined) {
    const found = findRequest(ctx, rid, sessionId);
    if (!found) throw requestNotFound(root, rid);
    return found;
  }
  const session = sessionId === undefined ? ownSession(ctx) : namedSession(root, sessionId);
  const open = openRequests(root, session ? [session] : []);
  const ids = open.map(({ id }) => id);
  if (open.length > 1) {
    const message = `Several requests are open: ${nameSome(ids)}. Choose one with --rid.`;
    const nextActions = ids.slice(0, 5).map((id) => actions.next(id));
    throw new PeaksError("AMBIGUOUS_REQUEST", message, { data: { requestIds: ids }, nextActions });
  }
  if (open[0]) return open[0];
  const all = allRequests(root);
  const elsewhere = openAmong(root, all).map(({ id }) => id);
  if (elsewhere.length > 0) {
    const message = `The open work (${nameSome(elsewhere)}) belongs to another window. Ask the user before taking it over.`;
    throw new PeaksError("RESUME_REQUIRED", message, { nextActions: [action("peaks resume")] });
  }
  lostRequests(root, all, ["open"]).forEach(refuseCopy);
  const message = 'No request is open. Begin one with `peaks start "<title>"`.';
  throw new PeaksError("NO_OPEN_REQUEST", message, {
    nextActions: [action("peaks start", "--help")],
  });
}
