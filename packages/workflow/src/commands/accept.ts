import { hasEnded, openRequests, readSubject, restore, type Target } from "@peaks/requests";
import { progressMark, selectRequest } from "@peaks/resume";
import type { Context, Report } from "@peaks/runtime-fs";
import { type Session, takeSession, updateRecord, writePresence } from "@peaks/session";
import { amend } from "../apply.js";
import { withAdditions } from "../links.js";
import { load } from "../load.js";
import { type Next, nextOf } from "./next.js";

export type Accepted = (Next | { requestId: null; step: null }) & {
  sessionId: string | null;
  mode: string | null;
  /** How many accepted resumes in a row have found no progress. */
  stalledResumes: number;
};

/** Clears the pause, and counts this resume as a stall if no request has moved since the last. */
async function markResumed(ctx: Context, session: Session): Promise<number> {
  const states = progressMark(openRequests(ctx.root, [session]), session);
  let count = 0;
  await updateRecord(ctx, session, ({ stall }) => {
    count = states !== "" && stall?.states === states ? stall.count + 1 : 0;
    return { pause: undefined, stall: { at: ctx.now().toISOString(), states, count } };
  });
  return count;
}

/** The user's yes to `resume`: this window takes the work over, and is told its step. */
export async function acceptResume(
  ctx: Context,
  options: Target & { mode?: string },
): Promise<Report<Accepted>> {
  const { primary, current } = selectRequest(ctx, options);
  if (primary?.damage[0]) throw primary.damage[0];
  const ref = primary && (await restore(ctx.root, primary));
  const session = ref?.session ?? current;
  const nothing = { data: { requestId: null, step: null }, warnings: ["No request is open."] };
  if (!session)
    return {
      ...nothing,
      data: { ...nothing.data, sessionId: null, mode: null, stalledResumes: 0 },
    };

  await takeSession(ctx, session);
  const presence = await writePresence(ctx, session, { mode: options.mode });
  const subject =
    ref &&
    (hasEnded(ctx.root, ref)
      ? await readSubject(ctx, ref)
      : await amend(ctx, await load(ctx, ref), { to: "revive" }));
  const stalledResumes = await markResumed(ctx, session);
  const found = subject ? await nextOf(ctx, subject) : nothing;
  const stalled = stalledResumes >= 2 ? [`No progress in the last ${stalledResumes} resumes.`] : [];
  const data = { ...found.data, sessionId: session.id, mode: presence.data.mode, stalledResumes };
  return withAdditions({ data }, [
    { warnings: [...(found.warnings ?? []), ...(presence.warnings ?? []), ...stalled] },
  ]);
}
