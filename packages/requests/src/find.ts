import { nextCommand } from "@peaks/gates";
import type { Context } from "@peaks/runtime-fs";
import { attempt, otherCheckouts, PeaksError, parseId } from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import { currentSession, listSessions, namedSession, ownSession } from "@peaks/session";
import { nameSome } from "@peaks/text";
import { findHandoff } from "./evidence-files.js";
import type { RequestRef } from "./list.js";
import { allRequests, requestsIn } from "./list.js";
import type { Summary } from "./summary.js";
import { isAbandoned, readSummary } from "./summary.js";

/** Which request a command means. */
export interface Target {
  rid?: string;
  sessionId?: string;
}

/** A request by id: in the session named, or else in any, the current one first and then the newest. */
export function findRequest(ctx: Context, id: string, sessionId?: string): RequestRef | undefined {
  parseId(id, "request id");
  const inSession = (session: Session | undefined): RequestRef | undefined =>
    session && requestsIn(ctx.root, session).find((ref) => ref.id === id);
  const here = inSession(currentSession(ctx, sessionId));
  if (here || sessionId !== undefined) return here;
  return allRequests(ctx.root)
    .filter((ref) => ref.id === id)
    .map((ref) => readSummary(ctx.root, ref))
    .sort((a, b) => b.updatedAt - a.updatedAt)
    .map(({ session, paths }) => ({ id, session, paths }))[0];
}

/** Whether a request has a handoff. One that cannot be read leaves the request open, to be reported. */
export function hasEnded(root: string, ref: RequestRef): boolean {
  return typeof attempt(() => findHandoff(root, ref)) === "string";
}

/** Those of these requests that are neither complete nor abandoned. */
export function openAmong(root: string, refs: readonly RequestRef[]): Summary[] {
  const sizes = new Map<string, number>();
  for (const { session } of refs) sizes.set(session.dir, (sizes.get(session.dir) ?? 0) + 1);
  return refs
    .filter((ref) => !hasEnded(root, ref))
    .map((ref) => readSummary(root, ref))
    .filter((summary) => !isAbandoned(summary, sizes.get(summary.session.dir) === 1));
}

/** The open requests of the project, or of these sessions. */
export function openRequests(
  root: string,
  sessions: readonly Session[] = listSessions(root),
): Summary[] {
  return openAmong(root, allRequests(root, sessions));
}

/** The error for a request that this checkout lacks. A work definition's may be in its own worktree. */
export function requestNotFound(root: string, id: string): PeaksError {
  const project = (id.includes("--wd-") ? otherCheckouts(root) : []).find((checkout) =>
    allRequests(checkout).some((ref) => ref.id === id),
  );
  if (project) {
    return new PeaksError("REQUEST_ELSEWHERE", `${id} is in the checkout ${project}.`, {
      data: { requestId: id, project },
    });
  }
  return new PeaksError("REQUEST_NOT_FOUND", `There is no request ${id}.`, {
    nextActions: ["peaks request list"],
  });
}

/** The request named or, with none named, the one that is open in this window's session. */
export function requireRequest(ctx: Context, { rid, sessionId }: Target): RequestRef {
  if (rid !== undefined) {
    const found = findRequest(ctx, rid, sessionId);
    if (!found) throw requestNotFound(ctx.root, rid);
    return found;
  }
  const session = sessionId === undefined ? ownSession(ctx) : namedSession(ctx.root, sessionId);
  const open = openRequests(ctx.root, session ? [session] : []);
  const ids = open.map(({ id }) => id);
  if (open.length > 1) {
    throw new PeaksError(
      "AMBIGUOUS_REQUEST",
      `Several requests are open: ${nameSome(ids)}. Choose one with --rid.`,
      {
        data: { requestIds: ids },
        nextActions: ids.slice(0, 5).map((id) => nextCommand(id)),
      },
    );
  }
  if (open[0]) return open[0];
  const elsewhere = openRequests(ctx.root).map(({ id }) => id);
  if (elsewhere.length > 0) {
    const message = `The open work (${nameSome(elsewhere)}) belongs to another window. Ask the user before taking it over.`;
    throw new PeaksError("RESUME_REQUIRED", message, { nextActions: ["peaks resume"] });
  }
  throw new PeaksError(
    "NO_OPEN_REQUEST",
    'No request is open. Begin one with `peaks start "<title>"`.',
    {
      nextActions: ["peaks start --help"],
    },
  );
}
