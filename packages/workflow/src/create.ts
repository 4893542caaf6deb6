import { workingFiles } from "@peaks/checks";
import { type ChangeLink, NO_FILES, remark } from "@peaks/gates";
import type { PrdContent, RequestType, Role, State } from "@peaks/gates/documents";
import { documentSkeleton, editDocument, isManual, splitLabel } from "@peaks/gates/documents";
import { baseAt, takeBase } from "@peaks/git";
import {
  allRequests,
  documentPath,
  ledgerPath,
  lookAt,
  lostRequests,
  policyOf,
  type RequestRef,
  readSubject,
  type Subject,
  stamp,
  writeLedger,
} from "@peaks/requests";
import {
  type Context,
  layout,
  PeaksError,
  parseId,
  readConfig,
  requirePortableId,
  withLock,
  writeText,
} from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import { action, oneLine, redact } from "@peaks/text";

export interface NewRequest {
  id: string;
  type: RequestType;
  role: Role;
  /** The first document's state, if not draft. */
  state?: State;
  small?: boolean;
  title?: string;
  prd?: PrdContent;
  link?: ChangeLink;
}

/** Refuses an id that is invalid, taken, or a taken one in another case. */
export function refuseTakenId(
  root: string,
  id: string,
  present: readonly RequestRef[] = allRequests(root),
): void {
  const taken = [...present, ...lostRequests(root, present, ["open"])].map((ref) => ref.id);
  requirePortableId(parseId(id, "request id"), taken);
  if (!taken.includes(id)) return;
  const message = `The request ${id} exists already. Go on with it, or choose another --id.`;
  const nextActions = [action("peaks resume", "--rid", id)];
  throw new PeaksError("REQUEST_EXISTS", message, { nextActions });
}

/** Makes a request: first its ledger, with the code and the rules that it starts from, then a document. */
export async function createRequest(
  ctx: Context,
  session: Session,
  fresh: NewRequest,
): Promise<Subject> {
  const { root } = ctx;
  const { id, type, role, title, link, small, state = "draft" } = fresh;
  const manual = fresh.prd?.acceptance
    ?.map((text) => oneLine(redact(splitLabel(text).rest)))
    .filter((text) => isManual({ text }));
  const tree = lookAt(ctx);
  const policy = await policyOf(workingFiles(ctx, tree), readConfig(root));
  const ledger = stamp(
    ctx,
    [],
    [
      {
        type: "started",
        requestType: type,
        title: remark(title),
        link,
        small,
        manual: manual?.length ? manual : undefined,
      },
      // Outside a repository nothing can be vouched for, so everything will count as changed.
      { type: "based", base: tree ? takeBase(tree) : baseAt(null), policy },
      { type: "moved", role, state },
      { type: "observed", change: NO_FILES, items: [] },
    ],
  );
  const at = ledger[0]?.at ?? "";
  const ref: RequestRef = { id, session, paths: {} };
  ref.paths[role] = documentPath(ref, role);
  await withLock(root, `${layout.runtime}/requests`, () =>
    withLock(root, ledgerPath(ref), () => {
      refuseTakenId(root, id);
      writeLedger(root, ref, ledger);
      const text = documentSkeleton({ ...fresh, at, sessionId: session.id, ...fresh.prd });
      writeText(root, documentPath(ref, role), editDocument(role, text, { at, state }));
    }),
  );
  tree?.cache.save();
  return readSubject(ctx, ref, { tree });
}
