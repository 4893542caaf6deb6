import {
  hasEnded,
  openRequests,
  type RequestRef,
  readSubject,
  requestElsewhere,
  restore,
  type Subject,
  type Target,
} from "@peaks/requests";
import { progressMark, selectRequest } from "@peaks/resume";
import { type Context, otherCheckouts, type Report } from "@peaks/runtime-fs";
import { type Session, takeSession, updateRecord, writePresence } from "@peaks/session";
import { amend } from "../apply.js";
import { type Addition, askLinks, tellLinks, withAdditions } from "../links.js";
import { load } from "../load.js";
import { putCodeBack } from "../put-back.js";
import { type Next, nextOf } from "./next.js";

export type Accepted = (Next | { requestId: null; step: null }) & {
  sessionId: string | null;
  mode: string | null;
  /** How many accepted resumes in a row have found no progress. */
  stalledResumes: number;
  /** The files that were written from another clone's uncommitted code, or from peaks' own copy. */
  brought?: string[];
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

async function takeUp(
  ctx: Context,
  ref: RequestRef,
  { wasCopy, restoreCode }: { wasCopy: boolean; restoreCode?: boolean },
): Promise<{ subject: Subject; additions?: Addition[] }> {
  if (hasEnded(ctx.root, ref)) return { subject: await readSubject(ctx, ref) };
  const restored = wasCopy || restoreCode ? await putCodeBack(ctx, ref) : {};
  const found = await load(ctx, ref);
  const additions = await tellLinks(ctx, (link) => link.accepted?.(ctx, { ...found, wasCopy }));
  // A link may have brought the code that was missing.
  const present = found.code.obstacle ? await load(ctx, ref) : found;
  return {
    subject: await amend(ctx, present, { to: "revive" }),
    additions: [restored, ...additions],
  };
}

/** The user's yes to `resume`: this window takes the work over, and is told its step. */
export async function acceptResume(
  ctx: Context,
  options: Target & { mode?: string; restoreCode?: boolean },
): Promise<Report<Accepted>> {
  const { primary, current } = selectRequest(ctx, options);
  if (primary?.damage[0]) throw primary.damage[0];
  const granted = await askLinks(ctx, (link) => primary && link.accepting?.(ctx, primary));
  if (primary?.home && otherCheckouts(ctx.root).includes(primary.home))
    throw requestElsewhere(primary.id, primary.home);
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
  const how = { ...options, wasCopy: !!primary?.isCopy };
  const { subject, additions = [] } = ref ? await takeUp(ctx, ref, how) : {};
  const stalledResumes = await markResumed(ctx, session);
  const found = subject ? await nextOf(ctx, subject) : nothing;
  const stalled = stalledResumes >= 2 ? [`No progress in the last ${stalledResumes} resumes.`] : [];
  const data = { ...found.data, sessionId: session.id, mode: presence.data.mode, stalledResumes };
  return withAdditions({ data }, [
    ...granted,
    ...additions,
    { warnings: [...(found.warnings ?? []), ...(presence.warnings ?? []), ...stalled] },
  ]);
}
