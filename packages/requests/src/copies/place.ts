import type { LedgerEvent } from "@peaks/gates";
import { gitHome, orAbsent, readJson, relativePath } from "@peaks/runtime-fs";
import { fileStem, hashText, isId } from "@peaks/text";
import * as v from "valibot";
import { ledgerPath, readLedger } from "../ledger-file.js";
import { type RequestRef, requestsIn } from "../list.js";

// `git clean` and `git worktree remove` take `.peaks/_runtime/` with them, so each request has a
// safety copy in the repository's common git folder. It is laid out as a session of its own, and is
// read by the same code.

export const shelves = ["open", "closed"] as const;
export type Shelf = (typeof shelves)[number];

/** The name of a request's copy. A request keeps its session's id when it moves to a worktree. */
export function copyName({ id, session }: Pick<RequestRef, "id" | "session">): string {
  return `${fileStem(id)}-${hashText(session.id).slice(0, 8)}`;
}

/** The copy of a ledger that has gone from a request which is otherwise still there. */
export function copiedLedger(root: string, ref: RequestRef): LedgerEvent[] | undefined {
  const copies = gitHome(root);
  const dir = `${copies?.folder}/open/${copyName(ref)}/session`;
  return (
    copies &&
    readLedger(copies.git, ledgerPath({ id: ref.id, session: { id: ref.session.id, dir } }))
  );
}

const Label = v.object({
  id: v.string(),
  sessionId: v.pipe(v.string(), v.check(isId)),
  checkout: v.optional(v.string(), "."),
});
type Label = v.InferOutput<typeof Label>;

/** What the copy in a folder is of, if that can be read. */
export function labelOf(copy: string): Label | undefined {
  return orAbsent(() => readJson(copy, "copy.json", Label));
}

export function requestInCopy(root: string, copy: string, { id, sessionId }: Label): RequestRef[] {
  return requestsIn(root, { id: sessionId, dir: relativePath(root, `${copy}/session`) })
    .filter((ref) => ref.id === id)
    .map((ref) => ({ ...ref, isCopy: true }));
}
