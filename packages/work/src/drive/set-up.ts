import { waitUntil } from "@peaks/checks";
import { runSetup } from "@peaks/checks/running";
import type { Context } from "@peaks/runtime-fs";
import type { Drive } from "./drive.js";

/** Runs the project's setup in new worktrees, side by side. Where that fails, whoever works there is told to run it. */
export async function setUp(ctx: Context, worktrees: Drive["toSetUp"]): Promise<string[]> {
  const until = waitUntil(ctx.env);
  const failures = worktrees.map(async ({ root, assignment, toolCall }) => {
    const failure = await runSetup({ ...ctx, root }, until);
    assignment.installed = !failure;
    if (failure && toolCall)
      toolCall.args.prompt += `\nIts dependencies are not installed yet, so run \`${assignment.install}\` there first.`;
    return failure ? `${assignment.id}: ${failure}` : [];
  });
  return (await Promise.all(failures)).flat();
}
