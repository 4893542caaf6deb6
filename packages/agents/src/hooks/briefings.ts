import { appendLine, attempt, exists, layout, readText, remove } from "@peaks/runtime-fs";
import { hashText } from "@peaks/text";
import { hostIds } from "../hosts/all.js";
import { allPlaces, mentionsHooks } from "../places.js";
import { type Call, hookIdOf } from "./window.js";

const LOG = `${layout.runtime}/tool-calls/briefings.log`;
const LONGEST_LOG = 200;
const TWIN_WITHIN_MS = 3000;

/**
 * Whether this call is the first of those that would say the same at once, as happens when the hooks
 * are installed twice. Each adds a line and looks whether its own came first, which needs no lock.
 */
export function isFirstToSay({ ctx, payload }: Call, text: string): boolean {
  if (!allPlaces(ctx).some((place) => hostIds.some((id) => mentionsHooks(place, id)))) return true;
  const [key, now] = [
    hashText(`${hookIdOf(payload)} ${payload.source} ${text}`),
    ctx.now().getTime(),
  ];
  const own = `${key} ${now} ${Math.random()}`;
  // A briefing matters more than saying it only once.
  if (!exists(ctx.root, layout.runtime) || attempt(() => appendLine(ctx.root, LOG, own)))
    return true;
  const lines = readText(ctx.root, LOG)?.split("\n") ?? [];
  if (lines.length > LONGEST_LOG) remove(ctx.root, LOG);
  const isTwin = (line: string): boolean =>
    line.startsWith(key) && now - Number(line.split(" ")[1]) < TWIN_WITHIN_MS;
  return (lines.find(isTwin) ?? own) === own;
}

const owedPath = ({ payload }: Call): string =>
  `${layout.runtime}/tool-calls/${hashText(hookIdOf(payload) ?? "")}.owed`;

/** Notes that a window is to be briefed with its first prompt. */
export function oweBriefing(call: Call): void {
  attempt(() => appendLine(call.ctx.root, owedPath(call), ""));
}

/** Whether a briefing was owed, which it then no longer is. */
export function settleBriefing(call: Call): boolean {
  const isOwed = exists(call.ctx.root, owedPath(call));
  if (isOwed) remove(call.ctx.root, owedPath(call));
  return isOwed;
}
