import { steps } from "@peaks/gates";
import { openRequests } from "@peaks/requests";
import { byPriority } from "@peaks/resume";
import { next } from "@peaks/workflow";
import { stepLines } from "./step-lines.js";
import type { Window } from "./window.js";

/** The window's first request that has its code but not yet its reviews, QA or handoff. */
export async function unfinishedWork({
  ctx,
  session,
}: Window): Promise<{ place: string; lines: string[] } | undefined> {
  for (const { id, damage, state } of byPriority(openRequests(ctx.root, [session]), session)) {
    if (Object.values(state.roles).includes("blocked") || damage.length > 0) continue;
    const { data } = await next(ctx, { rid: id, sessionId: session.id });
    // Only the user can answer an open question.
    if (!data.step.questions && steps.indexOf(data.step.id) > steps.indexOf("implement"))
      return { place: `${id} ${data.step.id}`, lines: stepLines(data) };
  }
  return undefined;
}
