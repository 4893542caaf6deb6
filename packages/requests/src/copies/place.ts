import type { LedgerEvent } from "@peaks/gates";
import { commonGitFolder, findWorkTree, relativePath } from "@peaks/runtime-fs";
import { fileStem, hashText } from "@peaks/text";
import { ledgerPath, readLedger } from "../ledger-file.js";
import type { RequestRef } from "../list.js";

// `git clean` and `git worktree remove` take `.peaks/_runtime/` with them, so each request has a
// safety copy in the repository's common git folder. It is laid out as a session of its own, and is
// read by the same code.

export const shelves = ["open", "closed"] as const;
export type Shelf = (typeof shelves)[number];

/** The git folder that holds the copies, and this project's folder in it. */
export function copiesOf(root: string): { git: string; folder: string } | undefined {
  const top = findWorkTree(root);
  const git = top && commonGitFolder(top);
  return git
    ? { git, folder: `peaks/${hashText(relativePath(top, root)).slice(0, 8)}` }
    : undefined;
}

/** The name of a request's copy. A request keeps its session's id when it moves to a worktree. */
export function copyName({ id, session }: Pick<RequestRef, "id" | "session">): string {
  return `${fileStem(id)}-${hashText(session.id).slice(0, 8)}`;
}

/** The copy of a ledger that has gone from a request which is otherwise still there. */
export function copiedLedger(root: string, ref: RequestRef): LedgerEvent[] | undefined {
  const copies = copiesOf(root);
  const dir = `${copies?.folder}/open/${copyName(ref)}/session`;
  return (
    copies &&
    readLedger(copies.git, ledgerPath({ id: ref.id, session: { id: ref.session.id, dir } }))
  );
}
