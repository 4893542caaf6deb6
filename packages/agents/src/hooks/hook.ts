import { type Context, fileInfo, listFiles } from "@peaks/runtime-fs";
import { actingMode, asWindow, isUnattended } from "@peaks/session";
import { type HookEvent, type HostId, hosts } from "../hosts.js";
import { allPlaces, mentionsHooks } from "../places.js";
import { cachedStanding } from "./cached-standing.js";
import {
  dismissPredecessor,
  firstDelivery,
  followCompaction,
  heartbeat,
  millisecondsSince,
  windowTakenBy,
} from "./identity.js";
import { CALLS_A_CHECKPOINT, countToolCall, forgetToolCalls } from "./tool-calls.js";
import type { Call, HostInput, Payload, Window } from "./window.js";
import { findWindow, idOf, parsePayload, projectOf } from "./window.js";

/** What a hook has to say: at `stop` a reason to go on, and else text for the agent's context. */
type Answer = string | undefined;

async function checkpoint(
  { ctx, session }: Window,
  reason: string,
  editTodos?: (open: string[]) => string[],
): Promise<void> {
  await (await import("./checkpoint.js")).checkpointSession(ctx, session, { reason, editTodos });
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
  const id = idOf(call);
  const ctx = window?.ctx ?? (id ? asWindow(call.ctx, id) : call.ctx);
  const goesOn = source === "compact" || source === "resume";
  return (await import("./context.js")).workContext(ctx, goesOn ? window : undefined);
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

/** Whether the agent was sent back already, was cancelled, or is only waiting for its own tasks. */
function mayStop(payload: Payload): boolean {
  const { stop_hook_active, loop_count, status, background_tasks: tasks } = payload;
  const waiting = tasks instanceof Object ? Object.keys(tasks).length : tasks;
  const cancelled = status === "aborted" || status === "error";
  return Boolean(stop_hook_active || loop_count || waiting || cancelled);
}

/** Most turns end with nothing open, or before the code is written. This finds that out cheaply. */
async function mayBeUnfinished({ ctx, session }: Window): Promise<boolean> {
  const inDevelopment = listFiles(ctx.root, `${session.dir}/rd/requests`).some(
    (name) => !fileInfo(ctx.root, `${session.dir}/txt/handoff-${name}`)?.size,
  );
  const standing = inDevelopment && (await cachedStanding(ctx, session));
  return !!standing && (standing.others > 0 || !/^(prd|plan|implement)$/.test(standing.step));
}

async function stop(call: Call): Promise<Answer> {
  const window = mayStop(call.payload) ? undefined : findWindow(call);
  const { mode, pause, stall } = window?.record ?? {};
  if (!window || !mode || !isUnattended(actingMode(mode)) || pause) return undefined;
  if (!(await mayBeUnfinished(window))) return undefined;
  const { stepLines, unfinishedWork } = await import("./unfinished.js");
  const work = await unfinishedWork(window);
  if (!work) return undefined;
  const key = `stop ${work.requestId} ${work.step.id} ${mode} ${stall?.count ?? ""}`;
  if (!(await firstDelivery(call, window, key))) return undefined;
  const ending = `The user chose ${mode}, which ends with a pass, a block or their cancel. If only they can unblock the work, \`peaks pause --note "<why>"\` records that.`;
  return [...stepLines(work), ending].join("\n");
}

const handlers: Record<HookEvent, (call: Call) => Promise<Answer>> = {
  "session-start": sessionStart,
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
  return event === "stop" ? goOn(answer) : context(answer, events[event]);
}
