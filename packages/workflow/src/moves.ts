import type { Moves, ProofEvent } from "@peaks/gates";
import { asRemark } from "@peaks/gates";
import type { DocumentEdit, Role } from "@peaks/gates/documents";
import { documentSkeleton, editDocument, isParked, roles } from "@peaks/gates/documents";
import type { Request } from "@peaks/requests";
import { documentPath, writeProof } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { editText } from "@peaks/runtime-fs";
import { oneLine, redact } from "@peaks/text";

export function addEvent(
  request: Request,
  kind: ProofEvent["kind"],
  text: string,
  at: string,
): void {
  request.proof.events.push({ at, kind, text: oneLine(redact(text)) });
}

/** Edits one role's document, making it first if need be. The caller holds the request's lock. */
export function editRole(ctx: Context, request: Request, role: Role, edit: DocumentEdit): void {
  const { id, type, session } = request;
  editText(ctx.root, documentPath(request, role), (text) =>
    editDocument(
      role,
      text ?? documentSkeleton({ role, id, type, sessionId: session.id, at: edit.at }),
      edit,
    ),
  );
}

/**
 * Saves the proof, then records the states, with the note on the first of them. A crash in between
 * leaves a gate that simply passes again. The caller holds the request's lock.
 */
export function applyMoves(ctx: Context, request: Request, moves: Moves, reason?: string): void {
  const note = reason && asRemark(request, oneLine(reason));
  const at = ctx.now().toISOString();
  const moving = roles.flatMap((role) => (moves[role] ? { role, state: moves[role] } : []));
  const { parked } = request.proof;
  for (const [index, { role, state }] of moving.entries()) {
    const from = request.documents[role]?.state;
    if (isParked(state) && !isParked(from)) parked[role] = from;
    addEvent(
      request,
      "transition",
      `${role} ${state}${note && index === 0 ? `: ${note}` : ""}`,
      at,
    );
  }
  writeProof(ctx.root, request, request.proof);
  for (const [index, { role, state }] of moving.entries()) {
    editRole(ctx, request, role, { at, state, note: index === 0 ? note : undefined });
  }
}
