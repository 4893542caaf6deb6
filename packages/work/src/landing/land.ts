import { waitUntil } from "@peaks/checks";
import { actions } from "@peaks/gates";
import { askGit } from "@peaks/git";
import {
  type Context,
  caught,
  exists,
  layout,
  PeaksError,
  type Report,
  withLock,
} from "@peaks/runtime-fs";
import { distinctActions, nameSome, sortBy } from "@peaks/text";
import { waiting } from "@peaks/workflow";
import { recordEnding } from "../claim.js";
import { featureSlug, idsOf } from "../format/terms.js";
import { analyze } from "../graph.js";
import { requireWd } from "../group.js";
import { branchOf, requireGroup, WORKTREES, workCommand, workError } from "../place.js";
import { tellTeam } from "../team.js";
import { checkTarget } from "./check.js";
import type { Passed } from "./passed.js";
import { retire, SALVAGED } from "./retire.js";
import { closeScratch } from "./scratch.js";
import { isChecked, readTargetRecord, recordTarget, targetOf } from "./target.js";
import { type Landed, type Queue, requireTarget, takeTurn, watchQueue } from "./turn.js";
import type { Watch } from "./watch.js";

export interface LandOptions {
  group: string;
  /** Only this WD. */
  id?: string;
  into?: string;
  /** The seconds to wait for the checks. */
  wait?: number;
}

/** The WDs that wait, those that others need first. Those of the group's own checkout lie on each other, in the order of closing. */
function queueOf({ group, waiting }: Watch): Passed[] {
  const all = analyze(group.wds).order.flatMap((id) => waiting(id) ?? []);
  return sortBy(all, ({ place, request }) =>
    place === "here" ? Date.parse(request.state.closed?.at ?? "") : Infinity,
  );
}

/** Completes the WDs whose code is on the target, by whatever way, and removes their worktrees and branches. */
async function tidy(queue: Queue, only?: string): Promise<void> {
  const { home, place, data, warnings } = queue;
  const { group, hasArrived, target, passed: passedOf } = await watchQueue(queue);
  const listing = ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/work/"];
  const branches = askGit(home, listing)?.split("\n");
  for (const { id, stage } of group.wds.filter((wd) => (only ?? wd.id) === wd.id)) {
    const slug = featureSlug(place.slug, id);
    const hasRemains =
      exists(home.root, `${WORKTREES}/${slug}`) || branches?.includes(branchOf(slug));
    const passed = (hasRemains || stage === "IMPLEMENTING") && hasArrived(id) && passedOf(id);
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

/** Gives a refusal back, once the way out of it has been noted. */
function noteRefusal({ ways, retry }: Queue, error: PeaksError): NonNullable<Report["failure"]> {
  ways.push(...(error.nextActions.length > 0 ? error.nextActions : [retry]));
  return { code: error.code, message: error.message };
}

async function workThrough(queue: Queue, typedId?: string): Promise<Report["failure"]> {
  const { home, place, into, data } = queue;
  const watch = await watchQueue(queue);
  const wd = typedId === undefined ? undefined : requireWd(watch.group, typedId);
  const only = wd?.id;
  if (wd && !watch.passed(wd.id) && wd.stage !== "COMPLETE")
    throw workError("OUT_OF_ORDER", `${only} has not passed its gates.`, "resume", place.slug);
  for (const { id } of queueOf(watch).filter((each) => (only ?? each.id) === each.id)) {
    await takeTurn(queue, id).catch((error) => {
      if (!(error instanceof PeaksError) || endsQueue.test(error.code)) throw error;
      const edit = `If that takes an edit, \`${workCommand("start", place.slug, id)}\` then takes it through its gates again.`;
      const { code, message } = noteRefusal(queue, error);
      data.refused.push({
        id,
        code,
        cause: code === "COMMIT_REFUSED" ? `${message}\n${edit}` : message,
      });
    });
  }
  await tidy(queue, only);

  const target = requireTarget(home, place, into);
  const left = [...data.refused, ...data.returned];
  if (left[0]) return { code: left[0].code, message: `${nameSome(idsOf(left))} did not land.` };
  if (isChecked(home, place, target.commit)) return undefined;
  const { failure, excused } = await checkTarget(home, place, target, queue);
  const message = `${target.branch} does not pass as it is. Fix that, and land again. ${failure}`;
  if (failure) return { code: "CHECK_FAILED", message };
  recordTarget(place, { checked: target.commit, excused });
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
    alreadyFailing: [],
  };
  const queue: Queue = { home, place, into, wait, retry, data, warnings: [], ways: [] };
  const locked = async (): Promise<Report["failure"]> => {
    const ending = await workThrough(queue, id).catch((error) => noteRefusal(queue, caught(error)));
    if (ending?.code !== "CHECK_RUNNING") closeScratch(home);
    const commit = targetOf(home, place, into)?.commit;
    if (commit && isChecked(home, place, commit)) {
      const { excused = [] } = readTargetRecord(place);
      Object.assign(data, { targetPasses: excused.length === 0, alreadyFailing: excused });
    }
    return ending;
  };
  const until = waitUntil(ctx.env, wait);
  const failure = await withLock(place.root, `${layout.runtime}/landing`, locked, until);
  const repairs = data.returned.map((wd) => actions.next(featureSlug(group, wd.id)));
  const ways = distinctActions([...queue.ways, ...repairs]);
  const nextActions = (ways.length > 0 ? ways : [failure ? retry : workCommand("run", group)]).map(
    // The worktree that this was run from may be gone.
    (next) => (ctx.root === place.root ? next : next.with("--project", place.root)),
  );
  return { data, failure, nextActions, warnings: [...queue.warnings, ...(await tellTeam(home))] };
}
