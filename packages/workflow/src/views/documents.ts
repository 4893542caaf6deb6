import {
  acceptanceOf,
  currentStep,
  type Intent,
  idsAnsweredBy,
  type LedgerEvent,
  namesOfTests,
} from "@peaks/gates";
import {
  type AcceptanceItem,
  type DocumentEdit,
  documentSkeleton,
  type EvidenceSpec,
  editDocument,
  evidenceSkeleton,
  type Role,
  roles,
  withPartsFor,
} from "@peaks/gates/documents";
import { documentPath, type Request, type Subject, type Summary } from "@peaks/requests";
import { type Context, editText } from "@peaks/runtime-fs";
import { titleOf } from "@peaks/text";

// A role's document shows its state, in the shape that peaks-loop gave it. Nothing is read back from it.

/** What an event puts in a role's document, if anything. */
function editFor(role: Role, event: LedgerEvent): DocumentEdit | undefined {
  const { at } = event;
  if (event.quiet) return undefined;
  if (event.type === "moved" && event.role === role)
    return { at, state: event.state, note: event.note };
  if (event.type === "repair" && role === "rd")
    return { at, state: "spec-locked", note: event.note, newRound: true };
  return event.type === "noted" && event.everywhere ? { at, note: event.text } : undefined;
}

/** The edits that a role's document lacks: those of `fresh` events, and any that a crash cut short. */
function editsDue(
  { ledger, documents }: Summary,
  role: Role,
  fresh: readonly LedgerEvent[],
): DocumentEdit[] {
  const document = documents[role];
  const shownUntil = document ? Date.parse(document.lastUpdate ?? "") : 0;
  return ledger.flatMap((event) => {
    const edit = editFor(role, event);
    return edit && (fresh.includes(event) || Date.parse(event.at) > shownUntil) ? edit : [];
  });
}

/** Whether the last command that moved a request was killed before its documents showed that. */
export function wasCutShort(request: Summary): boolean {
  const last = request.ledger.at(-1);
  const shown = roles.filter(
    (role) => request.state.roles[role] && (role !== "prd" || request.documents.prd),
  );
  return (
    last?.type === "moved" &&
    !last.quiet &&
    shown.some((role) => editsDue(request, role, []).length > 0)
  );
}

/** Makes each role's document show what the ledger says. The caller holds the request's lock. */
export function updateDocuments(
  { root, now }: Context,
  request: Request,
  fresh: readonly LedgerEvent[],
  intent: Intent,
): Request {
  const { id, session, documents } = request;
  const { type } = request.state;
  const at = fresh[0]?.at ?? now().toISOString();
  const paths = { ...request.paths };
  for (const role of roles) {
    const [state, document] = [request.state.roles[role], documents[role]];
    // The PRD is the agent's own writing, so a blank one takes its place only when asked for.
    const isWanted =
      role !== "prd" || document || (intent.to === "add-role" && intent.role === role);
    if (!state || !isWanted) continue;
    const edits = editsDue(request, role, fresh);
    const isCurrent = document?.state === state && (document.type ?? type) === type;
    if (isCurrent && !document.damage && edits.length === 0) continue;
    const isRetyped =
      fresh.some((event) => event.type === "retyped") ||
      document?.type !== undefined ||
      !!document?.damage;
    const last = { at: edits.at(-1)?.at ?? at, state, type: isRetyped ? type : undefined };
    paths[role] = documentPath(request, role);
    const skeleton = documentSkeleton({ role, id, type, sessionId: session.id, at });
    editText(root, documentPath(request, role), (text = skeleton) => {
      for (const edit of [...edits.slice(0, -1), { ...edits.at(-1), ...last }])
        text = editDocument(role, text, edit);
      return role === "prd" && intent.to === "retype" ? withPartsFor(type, text) : text;
    });
  }
  return { ...request, paths };
}

/** The items that a document answers for, with the tests that the PRD has named or that the proof has run. */
function itemsOf(request: Request, spec: EvidenceSpec): (AcceptanceItem & { tests?: string[] })[] {
  const [ids, named] = [idsAnsweredBy(request, spec), namesOfTests(request)];
  const proofs = acceptanceOf(request, request.state.proofs.at(-1));
  return request.acceptance.flatMap((item, at) => {
    const passing = proofs[at]?.why ? [] : proofs[at]?.tests.slice(0, 3).map(titleOf);
    return ids.includes(item.id)
      ? { ...item, tests: spec.form === "cases" ? named.get(item.id) : passing }
      : [];
  });
}

/** Writes a skeleton for each document that the current step needs and that has no file. */
export function writeSkeletons(root: string, { request, code }: Subject): void {
  const step = currentStep(request, code);
  for (const { spec, path, required, missing } of request.evidence) {
    if (spec.step !== step || !required || !missing) continue;
    const known = {
      items: itemsOf(request, spec),
      files: step === "review" ? code.changes?.map((change) => change.path) : undefined,
    };
    editText(root, path, (text) => text ?? evidenceSkeleton(spec, request.id, known));
  }
}
