import type { Context } from "@peaks/runtime-fs";
import { asWindow } from "@peaks/session";
import { type HostId, hosts } from "../hosts/all.js";
import type { HookEvent } from "../hosts/host.js";
import { allPlaces, mentionsHooks } from "../places.js";
import { isFirstToSay, oweBriefing, settleBriefing } from "./briefings.js";
import {
  dismissPredecessor,
  dropInheritedIds,
  firstDelivery,
  followCompaction,
  heartbeat,
  millisecondsSince,
  windowTakenBy,
} from "./identity.js";
import { stop } from "./stop.js";
import { CALLS_A_CHECKPOINT, countToolCall, forgetToolCalls } from "./tool-calls.js";
import type { Call, HostInput, Payload, Window } from "./window.js";
import { commandOf, findWindow, idOf, parsePayload, projectOf } from "./window.js";

/** What a hook has to say: at `stop` a reason to go on, before a tool call a question for the user, and else text for the agent's context. */
type Answer = string | undefined;

async function checkpoint(
  { ctx, session }: Window,
  reason: string,
  editTodos?: (open: string[]) => string[],
): Promise<void> {
  await (await import("./checkpoint.js")).checkpointSession(ctx, session, { reason, editTodos });
}

async function briefing(call: Call, window: Window | undefined): Promise<Answer> {
  const id = idOf(call);
  const ctx = window?.ctx ?? (id ? asWindow(call.ctx, id) : call.ctx);
  const goesOn = /^(compact|resume)$/.test(call.payload.source ?? "");
  const text = await (await import("./context.js")).workContext(ctx, goesOn ? window : undefined);
  return text && isFirstToSay(call, text) ? text : undefined;
}

async function sessionStart(call: Call): Promise<Answer> {
  const { source } = call.payload;
  const window =
    findWindow(call) ?? (source === "compact" ? await followCompaction(call) : undefined);
  // The briefing matters more than the bookkeeping, so a read-only folder must not lose it.
  const noted = window
    ? heartbeat(call, window, { compactedAt: undefined })
    : dismissPredecessor(call);
  await noted.catch(() => {});
  const text = await briefing(call, window);
  // Gemini CLI drops what this event says after /clear.
  if (text && source === "clear" && call.host.hooks.some(({ event }) => event === "prompt"))
    oweBriefing(call);
  return text;
}

async function prompt(call: Call): Promise<Answer> {
  return settleBriefing(call) ? briefing(call, findWindow(call)) : undefined;
}

/** A heartbeat takes locks and syncs the disk, which is too slow for every call. */
const HEARTBEAT_EVERY_MS = 30_000;

/** Such a document is recorded at once, which ties it to the code as it is now and copies it. */
function mayHaveWrittenDocument({ tool_name = "", tool_input }: Payload): boolean {
  const target = tool_input?.file_path ?? tool_input?.command ?? "";
  return !/read/i.test(tool_name) && /_runtime[\\/].*\.md/.test(target);
}

async function postToolUse(call: Call): Promise<Answer> {
  const window = findWindow(call) ?? windowTakenBy(call);
  const number = window && countToolCall(call, window);
  if (!window || !number) return undefined;
  const { lastHook, lastEvent, compactedAt, outerSessionId, hookId } = window.record;
  const id = idOf(call);
  const forgot = compactedAt && call.host.afterCompaction === "post-tool-use";
  const unannounced = number === 1 || (id !== undefined && id !== outerSessionId && id !== hookId);
  if (unannounced || lastEvent || millisecondsSince(call, lastHook) > HEARTBEAT_EVERY_MS)
    await heartbeat(call, window, forgot ? { compactedAt: undefined } : {});
  const isTodoTool = /todo|^update_plan$|^Task(Create|Update)$/i.test(call.payload.tool_name ?? "");
  const editTodos = isTodoTool ? (await import("./todos.js")).todoChange(call.payload) : undefined;
  if (editTodos || number % CALLS_A_CHECKPOINT === 0)
    await checkpoint(window, "periodic", editTodos);
  else if (mayHaveWrittenDocument(call.payload))
    await (await import("./checkpoint.js")).recordSession(window.ctx, window.session);
  if (!forgot) return undefined;
  return (await import("./context.js")).workContext(window.ctx, window);
}

async function preCompact(call: Call): Promise<Answer> {
  if (call.host.announcesIdly && call.payload.trigger === "auto") return undefined;
  const window = findWindow(call);
  const compactedAt = call.host.afterCompaction && call.ctx.now().toISOString();
  const key = `pre-compact ${call.payload.trigger ?? ""}`;
  if (window && (await firstDelivery(call, window, key, { compactedAt })))
    await checkpoint(window, "context-fill");
  return undefined;
}

async function sessionEnd(call: Call): Promise<Answer> {
  const window = findWindow(call);
  const ended = { lastHook: undefined, compactedAt: undefined };
  if (!window || !(await firstDelivery(call, window, "session-end", ended))) return undefined;
  await checkpoint(window, "user-close");
  forgetToolCalls(call, window);
  return undefined;
}

/** A waiver, or a confirmation that weakens the proof, is the user's to give. */
async function preToolUse(call: Call): Promise<Answer> {
  const line = commandOf(call.payload);
  const bare = line.replace(/["'\\]/g, "");
  if (!/\bpeaks\S{0,9}\s/.test(bare)) return undefined;
  if (/\s--allow-?incomplete\b/i.test(bare)) return "This waives a gate that has not passed.";
  return /\s--confirm\b/.test(bare)
    ? (await import("./weakening.js")).weakeningIn(call, line)
    : undefined;
}

const handlers: Record<HookEvent, (call: Call) => Promise<Answer>> = {
  "session-start": sessionStart,
  prompt,
  "pre-tool-use": preToolUse,
  "post-tool-use": postToolUse,
  "pre-compact": preCompact,
  stop,
  "session-end": sessionEnd,
};

export interface HookOptions extends HostInput {
  event: HookEvent;
  agent?: HostId;
}

/** Cursor also runs Claude Code's hooks. Where it has its own, those answer. */
function isCursorEcho({ ctx, host, payload }: Call): boolean {
  if (host !== hosts.claude || payload.conversation_id === undefined) return false;
  return allPlaces(ctx).some((place) => mentionsHooks(place, "cursor"));
}

/** Acts on one event, and gives the reply in the host's own format if there is one. */
export async function runHook(outer: Context, options: HookOptions): Promise<object | undefined> {
  const { event, agent = "claude" } = options;
  const payload = parsePayload(options.input);
  if (event === "session-start") dropInheritedIds(outer.env);
  const ctx = projectOf(outer, payload, options.pinned);
  const call = ctx && { ctx, host: hosts[agent], payload };
  const answer = call && !isCursorEcho(call) && (await handlers[event](call));
  if (!answer) return undefined;
  const { context, goOn, ask, hooks } = call.host;
  if (event === "pre-tool-use") return ask(answer, commandOf(payload));
  const name = hooks.find((hook) => hook.event === event)?.name ?? event;
  return event === "stop" ? goOn(answer) : context(answer, name);
}
