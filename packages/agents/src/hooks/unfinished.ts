import { openRequests, readSubject } from "@peaks/requests";
import { byPriority } from "@peaks/resume";
import { attempt, readText } from "@peaks/runtime-fs";
import { hashText } from "@peaks/text";
import { next, type StepData } from "@peaks/workflow";
import type { Window } from "./window.js";

const MAX_READ = 200;

/** A step as statements of fact, since hosts may take commands from a hook for prompt injection. */
export function stepLines({ requestId, step }: StepData): string[] {
  const cycle = step.repairCycle ? `, in repair cycle ${step.repairCycle}` : "";
  const files = step.write.filter(({ required }) => required).map(({ path }) => path);
  return [
    `peaks: the next step of ${requestId} is ${step.id}${cycle}, and its gate is: ${step.command}`,
    ...(step.obstacle ? [step.obstacle] : []),
    ...(step.failure ? [`The last run of the ${step.failure.check} check did not pass.`] : []),
    ...(files.length > 0 ? [`The step's documents are: ${files.join(", ")}`] : []),
    `The step in full is printed by: peaks next --rid ${requestId}`,
  ];
}

/** The window's first request that the agent can take further alone. `mark` changes with its code and its documents. */
export async function unfinishedWork({
  ctx,
  session,
}: Window): Promise<(StepData & { mark: string }) | undefined> {
  for (const summary of byPriority(openRequests(ctx.root, [session]), session)) {
    const { id, damage, state } = summary;
    if (Object.values(state.roles).includes("blocked") || damage.length > 0) continue;
    const { data } = await next(ctx, { rid: id, sessionId: session.id });
    const { step } = data;
    if (!step.command || step.questions || step.command.args.includes("--confirm")) continue;
    const { code } = await readSubject(ctx, summary);
    const hashOf = (path: string): string =>
      hashText(String(attempt(() => readText(ctx.root, path))));
    // A reading command does not hash new files, so that is done here.
    const files = code.files.map(({ path, before, after }, at) => [
      path,
      before === null && at < MAX_READ ? hashOf(path) : after,
    ]);
    return {
      ...data,
      mark: hashText(JSON.stringify([files, step.write.map(({ path }) => hashOf(path))])),
    };
  }
  return undefined;
}
