import { steps } from "@peaks/gates";
import { openRequests } from "@peaks/requests";
import { byPriority } from "@peaks/resume";
import { next, type StepData } from "@peaks/workflow";
import type { Window } from "./window.js";

/** A step as statements of fact, since hosts may take commands from a hook for prompt injection. */
export function stepLines({ requestId, step }: StepData): string[] {
  const cycle = step.repairCycle ? `, in repair cycle ${step.repairCycle}` : "";
  const files = step.write.filter(({ required }) => required).map(({ path }) => path);
  return [
    `peaks: the next step of ${requestId} is ${step.id}${cycle}, and its gate is: ${step.command}`,
    ...(step.obstacle ? [step.obstacle] : []),
    ...(files.length > 0 ? [`The step's documents are: ${files.join(", ")}`] : []),
    `The step in full is printed by: peaks next --rid ${requestId}`,
  ];
}

/** The window's first request that has its code but not yet its reviews, QA or handoff. */
export async function unfinishedWork({ ctx, session }: Window): Promise<StepData | undefined> {
  for (const { id, damage, state } of byPriority(openRequests(ctx.root, [session]), session)) {
    if (Object.values(state.roles).includes("blocked") || damage.length > 0) continue;
    const { data } = await next(ctx, { rid: id, sessionId: session.id });
    // Only the user can answer an open question.
    if (!data.step.questions && steps.indexOf(data.step.id) > steps.indexOf("implement"))
      return data;
  }
  return undefined;
}
