import { join, sep } from "node:path";
import { actions, isAbandoned } from "@peaks/gates";
import { type PrdContent, requestTypes, statements } from "@peaks/gates/documents";
import { type RequestRef, readSummary, requireRequest } from "@peaks/requests";
import { type Context, type Report, withLock } from "@peaks/runtime-fs";
import { openSession, writePresence } from "@peaks/session";
import { type Line, parseHeading, parseItem, parseLines, section } from "@peaks/text";
import { next, start, takeUpAgain } from "@peaks/workflow";
import { type Ending, recordEnding } from "../claim.js";
import { type Features, findFeatures } from "../features.js";
import { featureSlug } from "../format/terms.js";
import { type Group, isUnderWay, type Wd } from "../group.js";
import { type Place, WORKTREES } from "../place.js";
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
export async function openRequest({ ctx, group, features }: Drive, wd: Wd): Promise<Located> {
  const feature = features.get(wd.id);
  if (feature?.request) {
    const there = { ...ctx, root: feature.root };
    if (!feature.open) await takeUpAgain(there, feature.request);
    return { ctx: there, ref: feature.request };
  }
  const id = featureSlug(group.slug, wd.id);
  const type = requestTypes.find((each) => each === wd.type);
  // From inside another WD's worktree, the request is made in the group's own checkout.
  const inWorktree = ctx.root.startsWith(join(group.root, WORKTREES, sep));
  const home = inWorktree ? { ...ctx, root: group.root } : ctx;
  const { data } = await start(home, { id, title: wd.title, type, prd: prdOf(wd) });
  const ref = requireRequest(home, { rid: id, sessionId: data.sessionId });
  return { ctx: home, ref, started: data };
}
