import type { Context, Report } from "@peaks/runtime-fs";
import { hosts } from "../hosts/all.js";
import { cachedStanding } from "./cached-standing.js";
import type { HostInput, Payload } from "./window.js";
import { boundWindow, findWindow, parsePayload, projectOf } from "./window.js";

export interface StatusLine {
  /** Empty in a project where peaks keeps nothing. */
  line: string;
  requestId?: string;
  step?: string;
  mode?: string | null;
  repairCycle?: number;
}

/** A status line can do without the payload, so one that cannot be read counts as empty. */
function payloadOrNone(input: string): Payload {
  try {
    return parsePayload(input);
  } catch {
    return parsePayload("");
  }
}

/** One line on this window's request or, if it has none, the last window's. */
export async function statusline(
  outer: Context,
  { input, pinned }: HostInput,
): Promise<Report<StatusLine>> {
  const payload = payloadOrNone(input);
  const ctx = projectOf(outer, payload, pinned);
  if (!ctx) return { data: { line: "" } };
  const own = findWindow({ ctx, host: hosts.claude, payload });
  const window = own ?? boundWindow(ctx);
  const standing = window && (await cachedStanding(ctx, window.session));
  if (!standing) return { data: { line: "peaks · no request in this window" } };
  const { requestId, step, repairCycle, others } = standing;
  const mode = own?.record.mode ?? null;
  const parts = [
    "peaks",
    requestId + (others > 0 ? ` (+${others})` : ""),
    step,
    standing.hasObstacle && "blocked",
    mode,
    repairCycle > 0 && `repair cycle ${repairCycle}`,
    own ? own.record.pause && "paused" : "not resumed",
  ];
  const line = parts.filter(Boolean).join(" · ").replace(/\s+/g, " ");
  return { data: { line, requestId, step, mode, repairCycle } };
}
