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
  for (const { id, damage, documents } of byPriority(openRequests(ctx.root, [session]), session)) {
    const blocked = Object.values(documents).some(({ state }) => state === "blocked");
    if (blocked || damage.length > 0) continue;
    const { data } = await next(ctx, { rid: id, sessionId: session.id });
    if (steps.indexOf(data.step.id) > steps.indexOf("implement"))
      return { place: `${id} ${data.step.id}`, lines: stepLines(data) };
  }
  return undefined;
}
