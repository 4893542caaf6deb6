import { actions } from "@peaks/gates";
import type { RequestType, Role } from "@peaks/gates/documents";
import { documentPath, findRequest, keepCopy, type RequestRef, readSummary } from "@peaks/requests";
import { type Context, errorCode, findWorkTree, layout, type Report } from "@peaks/runtime-fs";
import { currentSession, listSessions, openSession } from "@peaks/session";
import { amend } from "../apply.js";
import { createRequest, refuseTakenId } from "../create.js";
import { load } from "../load.js";
import { NO_GIT } from "../refusal.js";

export interface InitOptions {
  role: Role;
  id: string;
  type?: RequestType;
  apply?: boolean;
  sessionId?: string;
}

export interface Initialized {
  requestId: string;
  role: Role;
  requestType: RequestType;
  path: string;
  applied: boolean;
  /** Whether the document was there already. */
  existed: boolean;
}

async function addRole(
  ctx: Context,
  ref: RequestRef,
  { role, type, apply = false }: InitOptions,
): Promise<Report<Initialized>> {
  const requestType = readSummary(ctx.root, ref).state.type;
  const [path, existed] = [documentPath(ref, role), ref.paths[role] !== undefined];
  if (apply && !existed) await amend(ctx, await load(ctx, ref), { to: "add-role", role });
  const differs = type !== undefined && type !== requestType;
  return {
    data: { requestId: ref.id, role, requestType, path, applied: apply, existed },
    warnings: differs
      ? [`${ref.id} is a ${requestType} and stays one. \`peaks request retype\` changes that.`]
      : [],
  };
}

async function begin(
  ctx: Context,
  options: InitOptions,
  sessionExists: boolean,
): Promise<Report<Initialized>> {
  const { id, role, type = "feature", apply = false, sessionId } = options;
  refuseTakenId(ctx.root, id);
  const current = sessionExists ? currentSession(ctx, sessionId) : undefined;
  const session =
    current ??
    (apply ? (await openSession(ctx, { sessionId })).session : previewSession(sessionId));
  if (apply)
    await keepCopy(ctx.root, (await createRequest(ctx, session, { id, type, role })).request);
  const path = documentPath({ id, session, paths: {} }, role);
  const data = { requestId: id, role, requestType: type, path, applied: apply, existed: false };
  return { data, warnings: findWorkTree(ctx.root) ? [] : [NO_GIT] };
}

function previewSession(id = "<new session>"): RequestRef["session"] {
  return { id, dir: `${layout.runtime}/${id}` };
}

/** Makes one role's document of a request, and the request itself if it is new. Safe to repeat. */
export async function initRequest(
  ctx: Context,
  options: InitOptions,
): Promise<Report<Initialized>> {
  const { id, role, type, sessionId } = options;
  const sessionExists =
    sessionId === undefined || listSessions(ctx.root).some((session) => session.id === sessionId);
  const find = (): RequestRef | undefined =>
    (sessionExists ? findRequest(ctx, id, sessionId) : undefined) ?? findRequest(ctx, id);
  const ref = find();
  const report = await (ref
    ? addRole(ctx, ref, options)
    : begin(ctx, options, sessionExists)
  ).catch((error: unknown) => {
    // Another call made the request at the same moment.
    const raced = errorCode(error) === "REQUEST_EXISTS" && find();
    if (!raced) throw error;
    return addRole(ctx, raced, options);
  });
  if (report.data.applied || report.data.existed) return report;
  const flags = [
    ...(type ? ["--type", type] : []),
    ...(sessionId ? ["--session-id", sessionId] : []),
  ];
  return { ...report, nextActions: [actions.initRole(id, role, ...flags)] };
}
