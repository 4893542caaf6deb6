import {
  checkoutOf,
  commitTree,
  moveBranch,
  requireCommit,
  sparedFiles,
  treeWith,
} from "@peaks/git";
import { type Context, PeaksError } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import { recordLanding } from "@peaks/workflow";
import { moveWd } from "../claim.js";
import { type Place, withGroupLock, workCommand } from "../place.js";
import { checkCombined, type Patience } from "./check.js";
import { combine, type Landing, mergeIntoWorktree } from "./combine.js";
import { storePapers } from "./papers.js";
import type { Passed } from "./passed.js";
import { messagesBeyond } from "./retire.js";

/** A WD that is back at `implement`, and why. */
export interface Returned {
  id: string;
  code: "MERGE_CONFLICT" | "CHECK_FAILED";
  cause: string;
  conflicts?: string[];
}

/** Opens a WD's request at `implement` again. */
export async function giveBack(
  ctx: Context,
  place: Place,
  { id, repo, request }: Passed,
  why: { cause: string; conflicts?: string[] },
): Promise<void> {
  await moveWd(ctx, place, id, ({ stage }) =>
    stage === "IMPLEMENTING" ? undefined : "IMPLEMENTING",
  );
  await recordLanding({ ...ctx, root: repo.root }, request, { to: "give-back", ...why });
}

async function sendBack(
  place: Place,
  landing: Landing,
  code: Returned["code"],
  cause: string,
): Promise<Returned> {
  const conflicts = landing.place === "worktree" ? mergeIntoWorktree(landing) : undefined;
  await giveBack(landing.home, place, landing, { cause, conflicts });
  return { id: landing.id, code, cause, conflicts };
}

/** The one commit that goes on the target. Commits that were made by hand stay in history, as its second parent. */
async function finalCommit(
  place: Place,
  { id, home, target, message }: Landing,
  combined: string,
): Promise<string> {
  const papers = await withGroupLock(place, () => storePapers(home, place, id, combined));
  const messages = messagesBeyond(home, combined, target.commit);
  const isLandings = (text: string): boolean => text.includes(message);
  const parents = messages.every(isLandings) ? [target.commit] : [target.commit, combined];
  return commitTree(
    home,
    treeWith(home, combined, papers),
    parents,
    messages.find(isLandings) ?? message,
  );
}

/**
 * Takes one WD to the target, and gives the commit, or gives the WD back. Until the target moves, all
 * that it does can be done again.
 */
export async function landOne(
  place: Place,
  landing: Landing,
  patience: Patience,
): Promise<string | Returned> {
  const { id, home, target, files, changed } = landing;
  if (changed.length > 0)
    throw new PeaksError(
      "CHANGED_SINCE_PASSED",
      `Since it passed, there have been changes to ${nameSome(changed)}. Undo them, or take it through its gates again.`,
      {
        data: { files: changed },
        nextActions: [workCommand("start", place.slug, id)],
      },
    );
  // In the group's own checkout, its files are the uncommitted work that the move leaves in place.
  const kept = landing.place === "here" ? files.map(({ path }) => path) : [];
  const checkout = checkoutOf(home, target.branch);
  if (checkout) sparedFiles(checkout, files, kept);

  const combined = await combine(landing);
  if ("conflicts" in combined)
    return sendBack(
      place,
      landing,
      "MERGE_CONFLICT",
      `It conflicts with ${target.branch} in ${nameSome(combined.conflicts)}.`,
    );
  const head = requireCommit(combined.there, "HEAD");
  const failure = await checkCombined(combined.there, landing, patience);
  if (failure) return sendBack(place, landing, "CHECK_FAILED", failure);
  const commit = await finalCommit(place, landing, head);
  moveBranch(home, target, commit, kept);
  return commit;
}
