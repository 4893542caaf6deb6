import { actions, isAbandoned, printAction } from "@peaks/gates";
import type { RequestRef } from "@peaks/requests";
import { readSummary } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { PeaksError, withLock } from "@peaks/runtime-fs";
import { openSession, writePresence } from "@peaks/session";
import { next } from "@peaks/workflow";
import type { Ending } from "../claim.js";
import { recordEnding } from "../claim.js";
import type { ToolCall } from "../dispatch/prompt.js";
import type { Features } from "../features.js";
import { findFeatures } from "../features.js";
import { featureSlug } from "../format/terms.js";
import type { Group, Wd } from "../group.js";
import { isUnderWay } from "../group.js";
import type { Place } from "../place.js";
import { readGroup } from "../read.js";

/** One call of `work plan`, `work start` or `work run`: what it has read, and what it warns of. */
export interface Drive {
  ctx: Context;
  group: Group;
  features: Features;
  /** The WDs whose requests this call found to have ended. */
  ended: string[];
  warnings: string[];
}

/** A WD that has been taken up, and where its work is done. */
export interface Assignment {
  id: string;
  requestId: string;
  /** The project's root in the WD's own worktree, with its branch and what to run there first. */
  worktree?: string;
  branch?: string;
  install?: string;
}

/** WDs for sub-agents to carry out: `toolCalls[n]` is for `dispatched[n]`. */
export interface HandedOut {
  dispatched: Assignment[];
  toolCalls: ToolCall[];
}

export interface Call {
  assignment: Assignment;
  toolCall: ToolCall;
}

async function endingOf(ctx: Context, ref: RequestRef): Promise<Ending> {
  if (isAbandoned(readSummary(ctx.root, ref).state)) return "abandoned";
  const { step } = (await next(ctx, { rid: ref.id, sessionId: ref.session.id })).data;
  return step.outcome ?? "unverified";
}

/**
 * Lets one caller at a time take a group's WDs up. It first records the endings that never reached
 * their WDs: a handoff written by hand, or a close that was cut short.
 */
export function driving<Data extends object>(
  ctx: Context,
  place: Place,
  work: (drive: Drive) => Promise<Report<Data>>,
): Promise<Report<Data>> {
  return withLock(place.root, `${place.dir}/.peaks-driver`, async () => {
    const [group, features] = [await readGroup(place), findFeatures(place)];
    const drive: Drive = { ctx, group, features, ended: [], warnings: [] };
    for (const { id } of group.wds.filter(isUnderWay)) {
      const feature = features.get(id);
      if (!feature?.request || feature.open) continue;
      const ending = await endingOf({ ...ctx, root: feature.root }, feature.request);
      await recordEnding(ctx, place, id, ending);
      drive.ended.push(id);
    }
    if (drive.ended.length > 0) drive.group = await readGroup(place);
    return { ...(await work(drive)), warnings: drive.warnings };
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
    const reopen = printAction(actions.reopen(featureSlug(group.slug, id)));
    warnings.push(
      `${id} was stopped by a block or the repair cap. If the user wants another try: \`${reopen}\``,
    );
  }
}

/**
 * Hands out each WD that `take` gives a call for. Only the first can fail the command: after that
 * a WD is claimed, and the caller must get its tool call, so later failures become warnings.
 */
export async function handOutEach(
  { warnings }: Drive,
  wds: readonly Wd[],
  take: (wd: Wd, isFirst: boolean) => Promise<Call | undefined>,
): Promise<HandedOut> {
  const handedOut: HandedOut = { dispatched: [], toolCalls: [] };
  for (const wd of wds) {
    try {
      const call = await take(wd, wd === wds[0]);
      if (!call) continue;
      handedOut.dispatched.push(call.assignment);
      handedOut.toolCalls.push(call.toolCall);
    } catch (error) {
      if (wd === wds[0] || !(error instanceof PeaksError)) throw error;
      warnings.push(`${wd.id} was left out: ${error.message}`);
    }
  }
  return handedOut;
}
