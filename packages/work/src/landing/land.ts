import { waitUntil } from "@peaks/checks";
import { actions } from "@peaks/gates";
import { askGit, readTree, type Tip } from "@peaks/git";
import { type Context, exists, layout, PeaksError, type Report, withLock } from "@peaks/runtime-fs";
import { type Action, distinctActions, nameSome } from "@peaks/text";
import { commitMessage, recordLanding, waiting } from "@peaks/workflow";
import { recordEnding } from "../claim.js";
import { findFeatures } from "../features.js";
import { featureSlug, idsOf } from "../format/terms.js";
import { analyze } from "../graph.js";
import { type Group, having, requireWd } from "../group.js";
import { branchOf, type Place, requireGroup, WORKTREES, workCommand, workError } from "../place.js";
import { readGroup } from "../read.js";
import { tellTeam } from "../team.js";
import { inspect } from "./as-passed.js";
import { checkTarget, type Patience } from "./check.js";
import { landOne, type Returned } from "./land-one.js";
import { collectNotes } from "./papers.js";
import { type Passed, passedOf } from "./passed.js";
import { recreateWorktree } from "./recreate.js";
import { retire } from "./retire.js";
import { closeScratch } from "./scratch.js";
import { isChecked, readTargetRecord, recordTarget, targetOf } from "./target.js";
import { type Watch, watchLanding } from "./watch.js";

export interface LandOptions {
  group: string;
  /** Only this WD. */
  id?: string;
  into?: string;
  /** The seconds to wait for the checks. */
  wait?: number;
}

export interface Landed {
  target: string;
  landed: { id: string; commit: string }[];
  returned: Returned[];
  /** Those that stay as they are until their cause is dealt with. */
  refused: { id: string; code: string; cause: string }[];
  /** Whether the checks have passed on the target as it is. */
  targetPasses: boolean;
}

/** One call of `work land`, and what has come of it so far. */
interface Queue extends Patience {
  home: Context;
  place: Place;
  into?: string;
  data: Landed;
  warnings: string[];
  ways: Action[];
}

function requireTarget(home: Context, place: Place, into?: string): Tip {
  const { branch, commit, isAside } = targetOf(home, place, into) ?? {};
  if (!commit)
    throw new PeaksError("GIT_REQUIRED", "Landing needs a git repository with a commit.");
  if (into !== undefined && branch !== into)
    throw new PeaksError("INVALID_REF", `There is no branch ${into}.`);
  const unfinished = !isAside && readTree(home).unfinished;
  if (unfinished)
    throw new PeaksError(
      "MERGE_IN_PROGRESS",
      `Git is in the middle of a ${unfinished}. Finish or abort that first.`,
    );
  if (!branch)
    throw new PeaksError(
      "INVALID_REF",
      "No branch is checked out. Name the one to land on with --into.",
    );
  return { branch, commit };
}

/** The WDs that wait, those that others need first. Those of the group's own checkout lie on each other, in the order of closing. */
function queueOf(group: Group, watch: Watch): Passed[] {
  const all = analyze(group.wds).order.flatMap((id) => watch.waiting(id) ?? []);
  const closedAt = ({ request }: Passed): number => Date.parse(request.state.closed?.at ?? "");
  const here = all
    .filter(({ place }) => place === "here")
    .sort((a, b) => closedAt(a) - closedAt(b));
  return [...here, ...all.filter(({ place }) => place !== "here")];
}

/** Lands one WD if it can, on the target as it is by now. */
async function takeTurn(queue: Queue, id: string): Promise<void> {
  const { home, place, into, data } = queue;
  const group = await readGroup(place);
  const watch = watchLanding(home, group, undefined, into);
  const [passed, target] = [watch.waiting(id), requireTarget(home, place, into)];
  if (!passed) return;
  const needed = idsOf(watch.awaitedBy(requireWd(group, id), "worktree"));
  if (needed.length > 0)
    throw workError(
      "WAITING_FOR_MERGE",
      `It builds on ${nameSome(needed)}, which has to land first.`,
      "land",
      place.slug,
    );
  if (passed.place === "clone")
    throw new PeaksError(
      "WAITING_FOR_MERGE",
      `It passed with ${passed.request.state.closed?.by}, and lands from there.`,
    );
  if (passed.place === "copy")
    return recreateWorktree(home, passed, target).then(() => takeTurn(queue, id));
  if (passed.place === "worktree") collectNotes(passed.repo, home.root);

  // Each landing is checked against the one before, so the first needs only a target without any of the group's work.
  const isFirst =
    !readTargetRecord(place).checked &&
    having(group.wds, "COMPLETE").every((wd) => watch.waiting(wd.id));
  const wasSound = isFirst || isChecked(home, place, target.commit);
  home.progress?.(`landing ${id} on ${target.branch}`);
  const landing = {
    ...passed,
    ...inspect(passed),
    home,
    target,
    message: commitMessage(passed.request),
  };
  const result = await landOne(place, landing, queue);
  if (typeof result !== "string") return void data.returned.push(result);
  recordTarget(place, {
    into: into ?? readTargetRecord(place).into,
    ...(wasSound && { checked: result }),
  });
  await recordLanding({ ...home, root: passed.repo.root }, passed.request, {
    to: "land",
    branch: target.branch,
    commit: result,
  });
  await recordEnding(home, place, id, "passed");
  data.landed.push({ id, commit: result });
}

/** Completes the WDs whose code is on the target, by whatever way, and removes their worktrees and branches. */
async function tidy({ home, place, into, warnings }: Queue, only?: string): Promise<void> {
  const [group, features] = [await readGroup(place), findFeatures(place)];
  const { hasArrived, target } = watchLanding(home, group, features, into);
  const branches = askGit(home, [
    "for-each-ref",
    "--format=%(refname:lstrip=2)",
    "refs/heads/work/",
  ])?.split("\n");
  for (const { id, stage } of group.wds.filter((wd) => (only ?? wd.id) === wd.id)) {
    const slug = featureSlug(place.slug, id);
    const hasRemains =
      exists(home.root, `${WORKTREES}/${slug}`) || branches?.includes(branchOf(slug));
    const passed =
      (hasRemains || stage === "IMPLEMENTING") &&
      hasArrived(id) &&
      passedOf(home.env, place, id, features.get(id));
    if (!passed) continue;
    if (stage !== "COMPLETE") await recordEnding(home, place, id, "passed");
    const left = hasRemains && (await retire(home, passed, target()?.commit ?? "HEAD"));
    if (left) warnings.push(left);
  }
}

/** The errors after which the rest of the queue would fare no better. */
const endsQueue = /^(CHECK_RUNNING|INTERRUPTED|TARGET_MOVED|GIT_READ_ONLY|READ_ONLY|DISK_FULL)$/;

async function workThrough(queue: Queue, typedId?: string): Promise<Report["failure"]> {
  const { home, place, into, data, ways } = queue;
  const group = await readGroup(place);
  const only = typedId === undefined ? undefined : requireWd(group, typedId).id;
  const watch = watchLanding(home, group, undefined, into);
  if (
    only &&
    !watch.waiting(only) &&
    !watch.hasArrived(only) &&
    requireWd(group, only).stage !== "COMPLETE"
  )
    throw workError("OUT_OF_ORDER", `${only} has not passed its gates.`, "resume", place.slug);
  for (const { id } of queueOf(group, watch).filter((each) => (only ?? each.id) === each.id)) {
    await takeTurn(queue, id).catch((error) => {
      if (!(error instanceof PeaksError) || endsQueue.test(error.code)) throw error;
      data.refused.push({ id, code: error.code, cause: error.message });
      ways.push(...(error.nextActions.length > 0 ? error.nextActions : [queue.retry]));
    });
  }
  await tidy(queue, only);

  const target = requireTarget(home, place, into);
  const [first] = [...data.refused, ...data.returned];
  data.targetPasses = isChecked(home, place, target.commit);
  if (first)
    return {
      code: first.code,
      message: `${nameSome(idsOf([...data.refused, ...data.returned]))} did not land.`,
    };
  const failure = data.targetPasses ? undefined : await checkTarget(home, place, target, queue);
  if (failure)
    return {
      code: "CHECK_FAILED",
      message: `${target.branch} does not pass as it is. Fix that, and land again. ${failure}`,
    };
  recordTarget(place, { checked: target.commit });
  data.targetPasses = isChecked(home, place, requireTarget(home, place, into).commit);
  return undefined;
}

/** The merge queue: commits each WD that has passed, checks it together with the target, and only then moves that. */
export async function landWork(
  ctx: Context,
  { group, id, into, wait }: LandOptions,
): Promise<Report<Landed>> {
  const place = requireGroup(ctx.root, group);
  const home = { ...ctx, root: place.root };
  const retry = waiting(workCommand("land", group, id, ...(into ? ["--into", into] : [])), wait);
  const { branch } = requireTarget(home, place, into);
  const data: Landed = {
    target: branch,
    landed: [],
    returned: [],
    refused: [],
    targetPasses: false,
  };
  const queue: Queue = { home, place, into, wait, retry, data, warnings: [], ways: [] };
  const locked = async (): Promise<Report["failure"]> => {
    const ending = await workThrough(queue, id).catch((error: unknown) => {
      if (!(error instanceof PeaksError)) throw error;
      queue.ways.push(...(error.nextActions.length > 0 ? error.nextActions : [retry]));
      return { code: error.code, message: error.message };
    });
    if (ending?.code !== "CHECK_RUNNING") closeScratch(home);
    return ending;
  };
  const failure = await withLock(
    place.root,
    `${layout.runtime}/landing`,
    locked,
    waitUntil(ctx.env, wait),
  );
  const repairs = data.returned.map((wd) => actions.next(featureSlug(group, wd.id)));
  const ways = distinctActions([...queue.ways, ...repairs]);
  const nextActions = (ways.length > 0 ? ways : [failure ? retry : workCommand("run", group)]).map(
    // The worktree that this was run from may be gone.
    (next) => (ctx.root === place.root ? next : next.with("--project", place.root)),
  );
  return { data, failure, nextActions, warnings: [...queue.warnings, ...(await tellTeam(home))] };
}
