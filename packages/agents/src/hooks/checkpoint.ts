import { checkpointSession } from "@peaks/workflow";
import type { Window } from "./window.js";

// A file of its own, so that a hook loads the workflow only when a checkpoint is due.

export async function checkpoint({ ctx, session }: Window, reason: string): Promise<void> {
  await checkpointSession(ctx, session, { reason });
}
