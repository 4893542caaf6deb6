import { type Context, exists, findRoot, hasWorkflowFolder, orAbsent } from "@peaks/runtime-fs";
import type { Session, SessionRecord } from "@peaks/session";
import { asWindow, boundSession, listSessions, ownSession, readRecord } from "@peaks/session";
import * as v from "valibot";
import type { Host } from "../hosts/host.js";

export interface HostInput {
  /** The host's JSON. */
  input: string;
  /** Use the context's project, whichever folder the input names. */
  pinned?: boolean;
}

/** Hosts change often, so a field of an unknown shape counts as absent. */
const lenient = <S extends v.GenericSchema>(schema: S) => v.fallback(v.optional(schema), undefined);
const text = lenient(v.string());

const anything = v.optional(v.unknown());

const Payload = v.object({
  session_id: text,
  conversation_id: text,
  cwd: text,
  workspace_roots: lenient(v.array(v.string())),
  workspace: lenient(v.object({ project_dir: text })),
  source: text,
  /** Where Cursor has a shell command. */
  command: text,
  trigger: text,
  status: text,
  tool_use_id: text,
  tool_name: text,
  tool_input: lenient(
    v.object({
      command: text,
      file_path: text,
      /** The folder of a shell command. */
      workdir: text,
      dir_path: text,
      todos: anything,
      plan: anything,
      taskId: text,
      status: text,
    }),
  ),
  tool_response: anything,
  /** Present in a sub-agent's calls. */
  agent_id: text,
  background_tasks: anything,
});

/** What any of the hosts sends on stdin. */
export type Payload = v.InferOutput<typeof Payload>;

/** Throws unless the input is empty or a JSON object. */
export function parsePayload(input: string): Payload {
  return v.parse(Payload, JSON.parse(input.trim() || "{}"));
}

export function commandOf({ tool_input, command }: Payload): string {
  return tool_input?.command ?? command ?? "";
}

/** The id that the host gives this window in its hooks. */
export function hookIdOf({ conversation_id, session_id }: Payload): string | undefined {
  return conversation_id?.trim() || session_id?.trim() || undefined;
}

/**
 * The project that the agent is working in, if peaks keeps anything there. Some hosts run hooks
 * from another folder, so the payload decides unless the caller has `pinned` the project.
 */
export function projectOf(ctx: Context, payload: Payload, pinned = false): Context | undefined {
  const { cwd, workspace_roots = [], workspace } = payload;
  const launched = workspace?.project_dir ?? ctx.env.CLAUDE_PROJECT_DIR;
  const named = (pinned ? [] : [cwd, ...workspace_roots, launched]).flatMap((folder) =>
    folder && exists(ctx.root, folder) ? folder : [],
  );
  const root = (named.length > 0 ? named.map(findRoot) : [ctx.root]).find(hasWorkflowFolder);
  return root === undefined ? undefined : { ...ctx, root };
}

/** One delivery of an event. */
export interface Call {
  ctx: Context;
  host: Host;
  payload: Payload;
}

/** An agent window with its session. `ctx` sees what the window's shell commands see. */
export interface Window {
  ctx: Context;
  session: Session;
  record: SessionRecord;
}

/** The window that owns a session, unless the session's files cannot be read. */
function windowOn(ctx: Context, session: Session | undefined): Window | undefined {
  const record = session && orAbsent(() => readRecord(ctx.root, session));
  return record && { ctx: asWindow(ctx, record.outerSessionId ?? null), session, record };
}

/** The window that took a session last. */
export function boundWindow(ctx: Context): Window | undefined {
  const session = orAbsent(() => boundSession(ctx.root));
  return windowOn(ctx, session);
}

/** The first window whose record matches. The bound one nearly always does, so it is tried first. */
export function searchWindows(
  ctx: Context,
  matches: (record: SessionRecord) => boolean,
): Window | undefined {
  const bound = boundWindow(ctx);
  if (bound && matches(bound.record)) return bound;
  return listSessions(ctx.root)
    .map((session) => windowOn(ctx, session))
    .find((window) => window && matches(window.record));
}

/** The window's id from the payload. `PEAKS_OUTER_SESSION_ID` overrides that, so there is none then. */
export function idOf({ ctx, payload }: Call): string | undefined {
  return ctx.env.PEAKS_OUTER_SESSION_ID?.trim() ? undefined : hookIdOf(payload);
}

/** Whether shell commands are sure to see the id that this call has. */
export function shellSharesId(call: Call): boolean {
  const { idVariable } = call.host;
  return !idOf(call) || (idVariable !== undefined && call.ctx.env[idVariable] === idOf(call));
}

/** The window that a call comes from, if it has a session. */
export function findWindow(call: Call): Window | undefined {
  const { ctx } = call;
  const id = idOf(call);
  if (id === undefined) return windowOn(ctx, ownSession(ctx));
  const known = searchWindows(ctx, (record) => [record.outerSessionId, record.hookId].includes(id));
  if (known || shellSharesId(call)) return known;
  // A shell that is told no id leaves a session with no owner's name. The first hook claims it.
  const bound = boundWindow(ctx);
  return bound && !bound.record.outerSessionId && !bound.record.hookId ? bound : undefined;
}
