import { standingOf } from "@peaks/gates";
import { openRequests, readSubject } from "@peaks/requests";
import { byPriority } from "@peaks/resume";
import type { Context } from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import type { BriefStanding } from "./cached-standing.js";

/** Where a session's first open request stands. */
export async function briefStanding(ctx: Context, session: Session): Promise<BriefStanding | null> {
  const [first, ...rest] = byPriority(openRequests(ctx.root, [session]), session);
  if (!first) return null;
  const standing = await readSubject(ctx, first).then(
    ({ request, code }) => standingOf(request, code),
    () => undefined,
  );
  return {
    requestId: first.id,
    step: standing?.step ?? "damaged",
    repairCycle: standing?.repairCycle ?? 0,
    hasObstacle: !!standing?.obstacle,
    others: rest.length,
  };
}
