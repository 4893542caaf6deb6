import { checkpointSession, recordSession } from "@peaks/workflow";
import type { Window } from "./window.js";

// A file of its own, so that a hook loads the workflow only when there is something to save.

export async function checkpoint({ ctx, session }: Window, reason: string): Promise<void> {
  await checkpointSession(ctx, session, { reason });
}

export function record({ ctx, session }: Window): Promise<void> {
  return recordSession(ctx, session);
}
