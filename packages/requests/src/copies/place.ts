import { join, resolve, sep } from "node:path";
import {
  gitHome,
  layout,
  listFolders,
  orAbsent,
  otherCheckouts,
  readJson,
  relativePath,
} from "@peaks/runtime-fs";
import { findSession } from "@peaks/session";
import { fileStem, hashText, isId } from "@peaks/text";
import * as v from "valibot";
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

/** Whether a copy goes back to the other checkout that it came from. A WD's worktree is made again. */
function goesBackTo(root: string, checkout: string, id: string): boolean {
  const isOfWd =
    id.includes("--wd-") && (checkout + sep).includes(join(sep, layout.worktrees, id, sep));
  return checkout !== root && (isOfWd || otherCheckouts(root).includes(checkout));
}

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
      const home = goesBackTo(root, checkout, label.id) ? checkout : undefined;
      return requestInCopy(root, join(git, copy), label).map((ref) => ({ ...ref, checkout, home }));
    });
}
