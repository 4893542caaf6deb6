import type { Context } from "@peaks/runtime-fs";
import type { Presence } from "@peaks/session";
import { checkPresence, clearPresence, setPresence, shouldPause } from "@peaks/session";
import type { Reply } from "../command.js";
import { handler, reply } from "../command.js";

interface Target {
  sessionId?: string;
}

function describe(presence: Presence | null): string {
  if (!presence) return "No skill is active.";
  const { skill, mode, gate } = presence;
  return [skill, mode && `mode ${mode}`, gate && `gate ${gate}`].filter(Boolean).join(", ");
}

export function show(ctx: Context, args: Target & { checkStale: boolean }): Reply {
  const staleness = checkPresence(ctx, args.sessionId);
  const { presence } = staleness;
  const data = { active: presence !== null, ...presence, ...(args.checkStale && staleness) };
  return reply({ data }, () => [describe(presence), data.stale && `stale: ${data.reason}`]);
}

export function checkStale(ctx: Context, { sessionId }: Target): Reply {
  return reply({ data: checkPresence(ctx, sessionId) }, ({ stale, reason, presence }) => [
    stale ? `stale: ${reason}` : `current: ${describe(presence)}`,
  ]);
}

export const set = handler(setPresence, (presence) => [describe(presence)]);

export async function clear(ctx: Context, { sessionId }: Target): Promise<Reply> {
  return reply(await clearPresence(ctx, sessionId), () => [describe(null)]);
}

export const pause = handler(shouldPause, ({ logLine }) => [logLine]);
