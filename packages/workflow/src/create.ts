import { workingFiles } from "@peaks/checks";
import type { PrdContent, RequestType, Role, State } from "@peaks/gates/documents";
import { documentSkeleton, editDocument } from "@peaks/gates/documents";
import type { Snapshot } from "@peaks/git";
import { keepTexts, openTree } from "@peaks/git";
import type { ProofFile, RequestRef } from "@peaks/requests";
import {
  allRequests,
  documentPath,
  emptyProof,
  keepTree,
  proofPath,
  readProof,
  writeProof,
} from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import {
  findWorkTree,
  layout,
  PeaksError,
  parseId,
  readConfig,
  refuseCaseClash,
  withLock,
  writeText,
} from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import { commandLine } from "@peaks/text";
import { policyOf } from "./policy.js";

export interface NewRequest {
  id: string;
  type: RequestType;
  role: Role;
  /** The first document's state, if not draft. */
  state?: State;
  title?: string;
  prd?: PrdContent;
  link?: ProofFile["link"];
}

export const NO_GIT =
  "Proof needs git, and this project is not in a repository. Run `git init` before changing code.";

/** Refuses an id that is invalid, taken, or a taken one in another case. */
export function refuseTakenId(root: string, id: string): void {
  const taken = allRequests(root).map((ref) => ref.id);
  refuseCaseClash(parseId(id, "request id"), taken);
  if (!taken.includes(id)) return;
  throw new PeaksError(
    "REQUEST_EXISTS",
    `The request ${id} exists already. Go on with it, or choose another --id.`,
    {
      nextActions: [commandLine("peaks", "resume", "--rid", id)],
    },
  );
}

/** Makes a snapshot the one that a request's changes count from. */
export function setBase(root: string, proof: ProofFile, base: Snapshot): void {
  proof.base = keepTree(proof, base);
  keepTexts(root, base, () => allBases(root));
}

/** The code as it stands. Outside a repository nothing can be vouched for, so everything will count as changed. */
export async function takeBase(ctx: Context): Promise<Snapshot> {
  return findWorkTree(ctx.root) ? (await openTree(ctx)).snapshot() : { commit: null, files: {} };
}

/** Where each request started from. A closed one counts too, as it can be reopened. */
function allBases(root: string): Snapshot[] {
  return allRequests(root).flatMap((ref) => {
    const { base, trees } = readProof(root, ref);
    return (base && trees[base]) || [];
  });
}

/** Makes a request: first its proof, with the code and the rules that it starts from, then a document. */
export async function createRequest(
  ctx: Context,
  session: Session,
  fresh: NewRequest,
): Promise<RequestRef> {
  const { root } = ctx;
  const { id, type, role, title, state, link } = fresh;
  const policy = policyOf(workingFiles(root), readConfig(root));
  const base = await takeBase(ctx);
  const ref: RequestRef = { id, session, paths: {} };
  ref.paths[role] = documentPath(ref, role);
  await withLock(root, `${layout.runtime}/requests`, () =>
    withLock(root, proofPath(ref), () => {
      refuseTakenId(root, id);
      const at = ctx.now().toISOString();
      const proof: ProofFile = { ...emptyProof(), type, policy, link, reached: "none" };
      setBase(root, proof, base);
      proof.events.push({ at, kind: "transition", text: `${role} ${state ?? "draft"}` });
      writeProof(root, ref, proof);
      const text = documentSkeleton({
        role,
        id,
        type,
        title,
        at,
        sessionId: session.id,
        ...fresh.prd,
      });
      writeText(
        root,
        documentPath(ref, role),
        state ? editDocument(role, text, { at, state }) : text,
      );
    }),
  );
  return ref;
}
