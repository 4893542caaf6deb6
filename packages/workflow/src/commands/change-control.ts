import { isWaived, missingProblem } from "@peaks/gates";
import { isLight } from "@peaks/gates/documents";
import type { Subject } from "@peaks/requests";
import {
  allRequests,
  documentPath,
  findRequest,
  ledgerPath,
  type RequestRef,
  readSubject,
  readSummary,
  refuseCopy,
  requireRequest,
  rollbackPoint,
} from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { relativePath, resolveInside, withLock } from "@peaks/runtime-fs";
import { requireSession } from "@peaks/session";
import { action, cut, nameSome } from "@peaks/text";
import type { Boundary } from "../change-control/boundary.js";
import type { Impact } from "../change-control/impact.js";
import { recordBoundary, recordImpact } from "../change-control/records.js";
import type { Retention } from "../change-control/retention.js";
import { hasRetention, recordRetention, retentionPath } from "../change-control/retention.js";
import { changesSince, impliedRequest } from "./type-sanity.js";

interface Slice {
  sliceId: string;
  sessionId?: string;
}

const LIMIT = 50;

function readSlice(ctx: Context, { sliceId, sessionId }: Slice): Promise<Subject> {
  return readSubject(ctx, requireRequest(ctx, { rid: sliceId, sessionId }));
}

/** Paths that the user gave, relative to the root. One outside the project is refused. */
function inside(root: string, paths: readonly string[] = []): string[] {
  for (const path of paths) resolveInside(root, path);
  return paths.map((path) => relativePath(root, path));
}

/** The request that a change id stands for: the one with that id, or the one linked to that change. */
function requestOfChange(
  ctx: Context,
  changeId: string | undefined,
  sessionId: string | undefined,
): RequestRef | undefined {
  if (changeId === undefined) return impliedRequest(ctx, { sessionId });
  const linked = (): RequestRef | undefined =>
    allRequests(ctx.root).findLast(
      (ref) => readSummary(ctx.root, ref).state.link?.changeId === changeId,
    );
  return findRequest(ctx, changeId, sessionId) ?? linked() ?? impliedRequest(ctx, { sessionId });
}

export async function impact(
  ctx: Context,
  options: { changeId?: string; module?: string[]; file?: string[]; sessionId?: string },
): Promise<Report<Impact & { changeId: string; path: string; omitted: number }>> {
  const files = inside(ctx.root, options.file);
  const ref = requestOfChange(ctx, options.changeId, options.sessionId);
  if (ref) refuseCopy(ref);
  const owner = ref ?? {
    id: options.changeId ?? "uncommitted",
    session: requireSession(ctx, options.sessionId),
  };
  const subject = ref && (await readSubject(ctx, ref));
  const changes = subject?.code.changes ?? (await changesSince(ctx));
  const found = await withLock(ctx.root, ledgerPath(owner), () =>
    recordImpact(ctx.root, subject?.request ?? owner, changes, { modules: options.module, files }),
  );
  const { items, omitted } = cut(found.changedFiles, LIMIT);
  return {
    data: { changeId: options.changeId ?? owner.id, ...found, changedFiles: items, omitted },
  };
}

export async function retention(
  ctx: Context,
  options: Slice & { prd?: string[]; rd?: string[]; qa?: string[] },
): Promise<Report<Retention>> {
  const added = inside(
    ctx.root,
    [options.prd, options.rd, options.qa].flatMap((paths) => paths ?? []),
  );
  const { request } = await readSlice(ctx, options);
  refuseCopy(request);
  return { data: await recordRetention(ctx.root, request, added) };
}

export async function boundary(
  ctx: Context,
  options: Slice & { artifact?: string[]; code?: string[] },
): Promise<Report<Boundary & { path: string; omitted: number }>> {
  const added = {
    artifacts: inside(ctx.root, options.artifact),
    code: inside(ctx.root, options.code),
  };
  const subject = await readSlice(ctx, options);
  const { request, code } = subject;
  refuseCopy(request);
  const changes = code.changes ?? (await changesSince(ctx));
  const found = await withLock(ctx.root, ledgerPath(request), () =>
    recordBoundary(ctx.root, request, changes, rollbackPoint(subject), added),
  );
  const { items, omitted } = cut(found.files, LIMIT);
  return { data: { ...found, files: items, omitted } };
}

/** Whether a request's record is whole: its documents, its evidence and its retention boundary. */
export async function validate(
  ctx: Context,
  options: Slice,
): Promise<Report<{ sliceId: string; valid: boolean; missingArtifacts: string[] }>> {
  const { request, code } = await readSlice(ctx, options);
  const roles = isLight(request.state.type) ? [] : (["prd", "rd", "qa"] as const);
  const retained = hasRetention(ctx.root, request);
  const missingArtifacts = [
    ...roles.filter((role) => !request.documents[role]).map((role) => documentPath(request, role)),
    ...request.evidence.flatMap((evidence) => {
      const problem = missingProblem(evidence);
      return problem && !isWaived(problem, request, code) ? evidence.path : [];
    }),
    ...(retained ? [] : [retentionPath(request)]),
  ];
  const valid = missingArtifacts.length === 0;
  const fix = retained ? ["next", "--rid"] : ["sc", "retention", "--slice-id"];
  return {
    data: { sliceId: request.id, valid, missingArtifacts },
    ...(!valid && {
      failure: {
        code: "PREREQUISITES_MISSING",
        message: `${request.id} lacks ${nameSome(missingArtifacts, 3)}.`,
      },
      nextActions: [action("peaks", ...fix, request.id)],
    }),
  };
}
