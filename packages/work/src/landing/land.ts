import { waitUntil } from "@peaks/checks";
import { actions } from "@peaks/gates";
import { askGit } from "@peaks/git";
import { type Context, exists, layout, PeaksError, type Report, withLock } from "@peaks/runtime-fs";
import { distinctActions, nameSome } from "@peaks/text";
import { waiting } from "@peaks/workflow";
import { recordEnding } from "../claim.js";
import { findFeatures } from "../features.js";
import { featureSlug, idsOf } from "../format/terms.js";
import { analyze } from "../graph.js";
import { type Group, requireWd } from "../group.js";
import { branchOf, requireGroup, WORKTREES, workCommand, workError } from "../place.js";
import { readGroup } from "../read.js";
import { tellTeam } from "../team.js";
import { checkTarget } from "./check.js";
import { type Passed, passedOf } from "./passed.js";
import { retire, SALVAGED } from "./retire.js";
import { closeScratch } from "./scratch.js";
import { isChecked, recordTarget } from "./target.js";
import { type Landed, type Queue, requireTarget, takeTurn } from "./turn.js";
import { type Watch, watchLanding } from "./watch.js";

export interface LandOptions {
  group: string;
  /** Only this WD. */
  id?: string;
  into?: string;
  /** The seconds to wait for the checks. */
  wait?: number;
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

/** Completes the WDs whose code is on the target, by whatever way, and removes their worktrees and branches. */
async function tidy({ home, place, into, data, warnings }: Queue, only?: string): Promise<void> {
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
    const left = hasRemains && (await retire(home, place, passed, target()?.commit ?? "HEAD"));
    if (left) warnings.push(left);
    if (hasRemains && exists(home.root, `${SALVAGED}/${slug}`))
      data.salvaged.push(`${SALVAGED}/${slug}`);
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
      const edit = `If that takes an edit, \`${workCommand("start", place.slug, id)}\` then takes it through its gates again.`;
      data.refused.push({
        id,
        code: error.code,
        cause: error.code === "COMMIT_REFUSED" ? `${error.message}\n${edit}` : error.message,
      });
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
    salvaged: [],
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
