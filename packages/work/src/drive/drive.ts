import { join, sep } from "node:path";
import { actions, isAbandoned } from "@peaks/gates";
import { type PrdContent, requestTypes, statements } from "@peaks/gates/documents";
import {
  findRequest,
  type RequestRef,
  readSummary,
  requireRequest,
  restore,
} from "@peaks/requests";
import { type Context, type Report, withLock } from "@peaks/runtime-fs";
import { openSession, writePresence } from "@peaks/session";
import { type Line, parseHeading, parseItem, parseLines, section } from "@peaks/text";
import { next, passAgreedPrd, putCodeBack, start, takeUpAgain } from "@peaks/workflow";
import { type Ending, recordEnding } from "../claim.js";
import type { ToolCall } from "../dispatch/prompt.js";
import { type Features, findFeatures } from "../features.js";
import { featureSlug, type Stage } from "../format/terms.js";
import { type Group, isUnderWay, type Wd } from "../group.js";
import { isApart } from "../landing/passed.js";
import { watchLanding } from "../landing/watch.js";
import { type Place, WORKTREES } from "../place.js";
import { readGroup } from "../read.js";
import { asksRemote, type Team, tellTeam, withClaim } from "../team.js";
import type { Assignment } from "./assignment.js";
import { reopenWorktree } from "./worktree.js";

/** One call of `work plan`, `work start` or `work run`: what it has read, and what it warns of. */
export interface Drive {
  ctx: Context;
  group: Group;
  features: Features;
  team: Team;
  /** The new worktrees, which get the project's setup once the lock is given up. */
  toSetUp: { root: string; assignment: Assignment; toolCall?: ToolCall }[];
  /** The WDs whose requests this call found to have ended. */
  ended: string[];
  warnings: string[];
}

async function endingOf(ctx: Context, ref: RequestRef): Promise<Ending> {
  if (isAbandoned(readSummary(ctx.root, ref).state)) return "abandoned";
  const { step } = (await next(ctx, { rid: ref.id, sessionId: ref.session.id })).data;
  return step.outcome ?? "unverified";
}

/**
 * Lets one caller at a time take a group's WDs up. It first records the endings that never reached
 * their WDs: a handoff written by hand, a close that was cut short, or a merge made by hand.
 */
export async function driving<Data extends object>(
  ctx: Context,
  place: Place,
  team: Team,
  work: (drive: Drive) => Promise<Report<Data>>,
): Promise<Report<Data>> {
  const [toSetUp, warnings]: [Drive["toSetUp"], string[]] = [[], []];
  const report = await withLock(place.root, `${place.dir}/.peaks-driver`, async () => {
    const [group, features] = [await readGroup(place), findFeatures(place)];
    const drive: Drive = { ctx, group, features, team, toSetUp, warnings, ended: [] };
    const { waiting } = watchLanding(ctx, group, features);
    for (const { id } of group.wds.filter(isUnderWay)) {
      const feature = features.get(id);
      if (!feature?.request || feature.open) continue;
      const ending = feature.hasPassed
        ? "passed"
        : await endingOf({ ...ctx, root: feature.root }, feature.request);
      await recordEnding(ctx, place, id, ending, isApart(waiting(id)));
      drive.ended.push(id);
    }
    if (drive.ended.length > 0) drive.group = await readGroup(place);
    return work(drive);
  });
  if (toSetUp.length > 0)
    warnings.push(...(await (await import("./set-up.js")).setUp(ctx, toSetUp)));
  return { ...report, warnings: [...warnings, ...(await tellTeam(ctx, team))] };
}

/** Does `work` on a WD that the team has granted to this clone. The sync for that may have brought its request. */
export function claiming<T>(
  drive: Drive,
  wd: Wd,
  stage: Stage,
  work: () => Promise<T>,
): Promise<T> {
  const { ctx, group, team } = drive;
  return withClaim(ctx, team, { group: group.slug, id: wd.id, from: wd.stage, stage }, () => {
    if (asksRemote(ctx, team)) drive.features = findFeatures(group);
    return work();
  });
}

export async function chooseMode({ ctx, warnings }: Drive, mode?: string): Promise<void> {
  if (mode === undefined) return;
  const { session } = await openSession(ctx);
  warnings.push(...((await writePresence(ctx, session, { mode })).warnings ?? []));
}

/** Says why the WDs whose requests ended at a block or at the repair cap are left where they are. */
export function warnOfStopped({ group, warnings }: Drive, stopped: readonly Wd[]): void {
  for (const { id } of stopped) {
    const reopen = actions.reopen(featureSlug(group.slug, id));
    warnings.push(
      `${id} was stopped by a block or the repair cap. If the user wants another try: \`${reopen}\``,
    );
  }
}

/** A WD's request, and the checkout that it is in. */
export interface Located {
  ctx: Context;
  ref: RequestRef;
  /** What `peaks start` answered, if the request is new. */
  started?: object;
  /** Whether it has just come to a worktree of its own. */
  isFresh?: boolean;
}

/** Each paragraph and list item as one line. */
function blocks(lines: readonly Line[]): string[] {
  const marked = lines.map((line) => {
    const item = parseItem(line);
    return item ? `\n${item.text}` : parseHeading(line) ? "" : line.text.trim();
  });
  const parts = marked.join("\n").split(/\n{2,}/);
  return parts.filter((part) => part.trim() !== "");
}

function prdOf({ title, body }: Wd): PrdContent {
  const lines = parseLines(body);
  const goals = blocks(section(lines, "summary") ?? []);
  const acceptance = statements(lines, "acceptance criteria");
  return { goals: goals.length > 0 ? goals : [title], acceptance };
}

/** A WD's request, open: the one that it has, or a new one with its PRD filled in. */
export async function openRequest(
  { ctx, group, features, warnings }: Drive,
  wd: Wd,
): Promise<Located> {
  const feature = features.get(wd.id);
  if (feature?.request) {
    const { root, request } = feature;
    const own = reopenWorktree({ ...ctx, root }, group, request);
    const there = { ...ctx, root: own ?? root };
    const ref = await restore(
      there.root,
      own ? (findRequest(there, request.id) ?? request) : request,
    );
    if (request.isCopy) warnings.push(...(await putCodeBack(there, ref)).warnings);
    if (!feature.open) await takeUpAgain(there, ref);
    return { ctx: there, ref, isFresh: !!own };
  }
  const id = featureSlug(group.slug, wd.id);
  const type = requestTypes.find((each) => each === wd.type);
  // From inside another WD's worktree, the request is made in the group's own checkout.
  const inWorktree = ctx.root.startsWith(join(group.root, WORKTREES, sep));
  const home = inWorktree ? { ...ctx, root: group.root } : ctx;
  const { data } = await start(home, { id, title: wd.title, type, prd: prdOf(wd) });
  const ref = requireRequest(home, { rid: id, sessionId: data.sessionId });
  if (wd.stage === "SPECIFIED") await passAgreedPrd(home, ref);
  return { ctx: home, ref, started: data };
}
