import { join, posix, resolve } from "node:path";
import { exists, gitHome, layout, listFolders, remove, withLock } from "@peaks/runtime-fs";
import { filesUnder, findSession, newSession } from "@peaks/session";
import { fileStem } from "@peaks/text";
import { ledgerPath } from "../ledger-file.js";
import { type RequestRef, requestsIn } from "../list.js";
import { copyFile } from "./keep.js";
import { labelOf, requestInCopy, type Shelf, shelves } from "./place.js";

/** The requests that are only in the safety copy: not among `present`, and gone from their own `checkout`. */
export function lostRequests(
  root: string,
  present: readonly { id: string }[],
  from: readonly Shelf[] = shelves,
): (RequestRef & { checkout: string })[] {
  const copies = gitHome(root);
  if (!copies) return [];
  const { git, folder } = copies;
  const here = new Set(present.map(({ id }) => fileStem(id)));
  return from
    .flatMap((shelf) =>
      listFolders(git, `${folder}/${shelf}`)
        .filter((name) => !here.has(name.slice(0, -9)))
        .map((name) => `${folder}/${shelf}/${name}`),
    )
    .flatMap((copy) => {
      const label = labelOf(join(git, copy));
      if (!label) return [];
      const isRequest = ({ id }: RequestRef): boolean => id === label.id;
      const checkout = resolve(git, label.checkout);
      const original = findSession(checkout, label.sessionId);
      if (original && requestsIn(checkout, original).some(isRequest)) return [];
      return requestInCopy(root, join(git, copy), label).map((ref) => ({ ...ref, checkout }));
    });
}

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
