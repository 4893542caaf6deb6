import { endsLike, type FileChange, readTree, type Tip } from "@peaks/git";
import { baseOf } from "@peaks/requests";
import { type Context, PeaksError } from "@peaks/runtime-fs";
import { type Action, nameSome } from "@peaks/text";
import { commitMessage, recordLanding } from "@peaks/workflow";
import { recordEnding } from "../claim.js";
import { findFeatures } from "../features.js";
import { idsOf } from "../format/terms.js";
import { having, requireWd } from "../group.js";
import { branchOf, type Place, workError } from "../place.js";
import { readGroup } from "../read.js";
import { inspect } from "./as-passed.js";
import type { Patience } from "./check.js";
import { landOne, type Returned } from "./land-one.js";
import { collectPapers } from "./papers.js";
import type { Passed } from "./passed.js";
import { recreateWorktree } from "./recreate.js";
import { isChecked, readTargetRecord, recordTarget, targetOf } from "./target.js";
import { type Watch, watchLanding } from "./watch.js";

export interface Landed {
  target: string;
  landed: { id: string; commit: string }[];
  returned: Returned[];
  /** Those that stay as they are until their cause is dealt with. */
  refused: { id: string; code: string; cause: string }[];
  /** The folders that hold the ignored files of the worktrees that were removed. */
  salvaged: string[];
  /** Whether the checks have passed on the target as it is. */
  targetPasses: boolean;
  /** The checks that fail on it, though only as they did before. */
  alreadyFailing: string[];
}

/** One call of `work land`, and what has come of it so far. */
export interface Queue extends Patience {
  home: Context;
  place: Place;
  into?: string;
  data: Landed;
  warnings: string[];
  ways: Action[];
}

/** The group and its target as they stand by now. */
export async function watchQueue({ home, place, into }: Queue): Promise<Watch> {
  return watchLanding(home, await readGroup(place), findFeatures(place), into);
}

export function requireTarget(home: Context, place: Place, into?: string): Tip {
  const { branch, commit, isAside } = targetOf(home, place, into) ?? {};
  if (!commit)
    throw new PeaksError("GIT_REQUIRED", "Landing needs a git repository with a commit.");
  if (into !== undefined && branch !== into)
    throw new PeaksError("INVALID_REF", `There is no branch ${into}.`);
  const unfinished = !isAside && readTree(home).unfinished;
  const midway = `Git is in the middle of a ${unfinished}. Finish or abort that first.`;
  if (unfinished) throw new PeaksError("MERGE_IN_PROGRESS", midway);
  const isWds = branch?.startsWith(branchOf(`${place.slug}--`));
  if (branch && !isWds) return { branch, commit };
  const fault = branch ? `${branch} is a WD's own branch.` : "No branch is checked out.";
  throw new PeaksError("INVALID_REF", `${fault} Name the one to land on with --into.`);
}

function refuseOutOfTurn({ group, awaitedBy }: Watch, { id, place, request }: Passed): void {
  const needed = idsOf(awaitedBy(requireWd(group, id), "worktree"));
  if (needed.length > 0) {
    const message = `It builds on ${nameSome(needed)}, which has to land first.`;
    throw workError("WAITING_FOR_MERGE", message, "land", group.slug);
  }
  if (place !== "clone") return;
  const message = `It passed with ${request.state.closed?.by}, and lands from there. If that clone is gone, it can be done again here, on the user's word.`;
  throw workError("WAITING_FOR_MERGE", message, "start", group.slug, id, "--confirm");
}

/** Of a WD that was done in the group's checkout, the files that began with nothing uncommitted but what has landed since. */
function plainFiles(watch: Watch, { request, files, place }: Passed): FileChange[] {
  if (place !== "here" || watch.target()?.isAside) return [];
  const arrived = idsOf(watch.group.wds).filter(watch.hasArrived);
  const hasLanded = endsLike(arrived.flatMap((id) => watch.passed(id)?.files ?? []));
  const others = baseOf(request).inherited.filter((file) => !hasLanded(file));
  return files.filter(({ path }) => !others.some((file) => file.path === path));
}

/** Lands one WD if it can, on the target as it is by now. */
export async function takeTurn(queue: Queue, id: string): Promise<void> {
  const { home, place, into, data } = queue;
  const watch = await watchQueue(queue);
  const [passed, target] = [watch.waiting(id), requireTarget(home, place, into)];
  if (!passed) return;
  refuseOutOfTurn(watch, passed);
  if (passed.place === "copy")
    return recreateWorktree(home, passed, target).then(() => takeTurn(queue, id));
  if (passed.place === "worktree") collectPapers(passed.repo, place);

  const waiting = idsOf(watch.allWaiting());
  const { checked, excused } = readTargetRecord(place);
  const isFirst =
    !checked && having(watch.group.wds, "COMPLETE").every((wd) => waiting.includes(wd.id));
  const wasChecked = isChecked(home, place, target.commit) && !excused?.length;
  home.progress?.(`landing ${id} on ${target.branch}`);
  const landing = {
    ...passed,
    ...inspect(passed),
    home,
    target,
    message: commitMessage(passed.request),
    plain: plainFiles(watch, passed),
    behind: waiting.filter((other) => other !== id),
  };
  const result = await landOne(place, landing, queue);
  if ("cause" in result) return void data.returned.push(result);

  // A landing runs only the checks that it can affect. The others are known from the one before.
  const { commit, isGreen } = result;
  recordTarget(place, {
    ...(into && { into }),
    ...((wasChecked || (isFirst && isGreen)) && { checked: commit }),
  });
  const there = { ...home, root: passed.repo.root };
  await recordLanding(there, passed.request, { to: "land", branch: target.branch, commit });
  await recordEnding(home, place, id, "passed");
  data.landed.push({ id, commit });
}
