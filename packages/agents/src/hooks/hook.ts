import type { Context } from "@peaks/runtime-fs";
import type { HookEvent, HostId } from "../hosts.js";
import { hosts } from "../hosts.js";
import { allPlaces, mentionsHooks } from "../places.js";
import type { Answer } from "./events/answer.js";
import { postToolUse } from "./events/post-tool-use.js";
import { preCompact, sessionEnd } from "./events/save.js";
import { sessionStart } from "./events/session-start.js";
import { stop } from "./events/stop.js";
import { parsePayload, projectOf } from "./payload.js";
import type { Call } from "./window.js";

export interface HookOptions {
  event: HookEvent;
  agent?: HostId;
  /** The host's JSON. */
  input: string;
  /** Use the context's project, whichever folder the input names. */
  pinned?: boolean;
}

const handlers: Record<HookEvent, (call: Call) => Promise<Answer>> = {
  "session-start": sessionStart,
  "post-tool-use": postToolUse,
  "pre-compact": preCompact,
  stop,
  "session-end": sessionEnd,
};

/** Cursor also runs Claude Code's hooks. Where it has its own, those answer. */
function isCursorEcho({ ctx, host, payload }: Call): boolean {
  if (host !== hosts.claude || payload.conversation_id === undefined) return false;
  return allPlaces(ctx).some(({ root }) => mentionsHooks(root, "cursor"));
}

/** Acts on one event, and gives the reply in the host's own format if there is one. */
export async function runHook(outer: Context, options: HookOptions): Promise<object | undefined> {
  const { event, agent = "claude" } = options;
  const payload = parsePayload(options.input);
  const ctx = projectOf(outer, payload, options.pinned);
  const call = ctx && { ctx, host: hosts[agent], payload };
  const answer = call && !isCursorEcho(call) && (await handlers[event](call));
  if (!answer) return undefined;
  const { context, goOn, events } = call.host;
  return "context" in answer ? context(answer.context, events[event]) : goOn(answer.goOn);
}
