import {
  checkoutOf,
  commitTree,
  git,
  moveBranch,
  readTree,
  requireCommit,
  sparedFiles,
  treeWith,
  versionsIn,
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
import { readTargetRecord, recordTarget } from "./target.js";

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
  why: string,
): Promise<Returned> {
  const merged = landing.place === "worktree" ? mergeIntoWorktree(landing) : undefined;
  const conflicts = merged instanceof PeaksError ? undefined : merged;
  const isBehind = landing.place === "checkout" || merged instanceof PeaksError;
  const cause = isBehind ? `${why}\nMerge ${landing.target.branch} into its checkout first.` : why;
  await giveBack(landing.home, place, landing, { cause, conflicts });
  return { id: landing.id, code, cause, conflicts };
}

/** The one commit that goes on the target. Commits that were made by hand stay in history, as its second parent. */
async function finalCommit(
  place: Place,
  { id, home, target, message, behind }: Landing,
  combined: string,
): Promise<string> {
  const papers = await withGroupLock(place, () =>
    storePapers(home, place, { id, behind }, combined),
  );
  const messages = messagesBeyond(home, combined, target.commit);
  const isLandings = (text: string): boolean => text.includes(message);
  const parents = messages.every(isLandings) ? [target.commit] : [target.commit, combined];
  const tree = treeWith(home, combined, papers);
  return commitTree(home, tree, parents, messages.find(isLandings) ?? message);
}

/** What a hook has made of the files that were committed as they stood takes their place. */
function takeFormatting({ home, plain }: Landing, commit: string): void {
  const [onDisk, landed] = [readTree(home).read(plain), versionsIn(home, commit)];
  const paths = plain
    .filter(
      ({ path, after }) => onDisk.get(path) === after && landed(path) && landed(path) !== after,
    )
    .map(({ path }) => path);
  if (paths.length > 0) git(home, ["checkout-index", "--force", "--index", "--", ...paths]);
}

/** A WD that has landed. `isGreen`: tests have run on it, and none had to be excused. */
export interface Arrival {
  commit: string;
  isGreen: boolean;
}

/**
 * Takes one WD to the target, or gives it back. Until the target moves, all
 * that it does can be done again.
 */
export async function landOne(
  place: Place,
  landing: Landing,
  patience: Patience,
): Promise<Arrival | Returned> {
  const { id, home, target, files, changed } = landing;
  if (changed.length > 0)
    throw new PeaksError(
      "CHANGED_SINCE_PASSED",
      `Since it passed, there have been changes to ${nameSome(changed)}. Undo them, or take it through its gates again.`,
      { data: { files: changed }, nextActions: [workCommand("start", place.slug, id)] },
    );
  // In the group's own checkout, its files are the uncommitted work that the move leaves in place.
  const kept = landing.place === "here" ? files.map(({ path }) => path) : [];
  const checkout = checkoutOf(home, target.branch);
  if (checkout) sparedFiles(checkout, files, kept);

  const combined = await combine(landing);
  if ("conflicts" in combined) {
    const cause = `It conflicts with ${target.branch} in ${nameSome(combined.conflicts)}.`;
    return sendBack(place, landing, "MERGE_CONFLICT", cause);
  }
  const head = requireCommit(combined.there, "HEAD");
  const { failure, isGreen } = await checkCombined(combined.there, landing, patience);
  if (failure) return sendBack(place, landing, "CHECK_FAILED", failure);
  const commit = await finalCommit(place, landing, head);
  recordTarget(place, { landings: [...(readTargetRecord(place).landings ?? []), commit] });
  moveBranch(home, target, commit, kept);
  if (landing.plain.length > 0) takeFormatting(landing, commit);
  return { commit, isGreen };
}
