import { posix, resolve } from "node:path";
import { exists, gitHome, layout, remove, withLock } from "@peaks/runtime-fs";
import { filesUnder, newSession } from "@peaks/session";
import { ledgerPath } from "../ledger-file.js";
import type { RequestRef } from "../list.js";
import { copyFile } from "./keep.js";

/** Where a file of a request's safety copy is once that has been put back. */
export function restoredPath({ session }: RequestRef, path: string): string {
  return newSession(session.id).dir + path.slice(session.dir.length);
}

/** Puts back the versions of files that a request's safety copy has kept. */
export function restoreCode(root: string, { session }: RequestRef): void {
  const code = posix.join(session.dir, "../code");
  for (const path of filesUnder(root, code))
    copyFile(root, path, root, layout.code + path.slice(code.length));
}

/** Puts a request back from its safety copy, into this checkout. No file that is there is replaced. */
export async function restore(root: string, ref: RequestRef): Promise<RequestRef> {
  if (!ref.isCopy) return ref;
  const { id, session, paths } = ref;
  const documents = Object.values(paths);
  const back = {
    id,
    session: newSession(session.id),
    paths: Object.fromEntries(
      Object.entries(paths).map(([role, path]) => [role, restoredPath(ref, path)]),
    ),
  };
  await withLock(root, ledgerPath(back), () => {
    restoreCode(root, ref);
    // Until a role's document is there it is no request, so a restore that was cut short is simply offered again.
    const others = filesUnder(root, session.dir).filter((path) => !documents.includes(path));
    for (const path of [...others, ...documents]) {
      if (!exists(root, restoredPath(ref, path)))
        copyFile(root, path, root, restoredPath(ref, path));
    }
  });
  if (ref.isTeams) remove(gitHome(root)?.git ?? root, resolve(root, session.dir, ".."));
  return back;
}
