import { join, sep } from "node:path";
import type { Outcome } from "@peaks/gates";
import { isAbandoned } from "@peaks/gates";
import type { PrdContent } from "@peaks/gates/documents";
import { requestTypes, statements } from "@peaks/gates/documents";
import type { RequestRef } from "@peaks/requests";
import { readSummary, requireRequest } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { withLock } from "@peaks/runtime-fs";
import type { Line } from "@peaks/text";
import { parseHeading, parseItem, parseLines, section } from "@peaks/text";
import { next, start, takeUpAgain } from "@peaks/workflow";
import type { Feature, Features } from "../features.js";
import { findFeatures } from "../features.js";
import { featureSlug } from "../format/ids.js";
import type { Place } from "../place.js";
import { WORKTREES } from "../place.js";
import { recordEnding } from "../progress.js";
import type { Group } from "../read.js";
import { readGroup } from "../read.js";
import type { Wd } from "../readiness.js";

/** A WD's request, and the checkout that it is in. */
export interface Located {
  ctx: Context;
  ref: RequestRef;
}

/**
 * Lets one caller at a time take a group's WDs up. The request is made before the claim, so a
 * crash between the two leaves a WD that can simply be taken up again.
 */
export function takingTurns<T>({ root, dir }: Place, work: () => Promise<T>): Promise<T> {
  return withLock(root, `${dir}/.peaks-driver`, work);
}

/** Each paragraph and list item as one line. */
function blocks(lines: readonly Line[]): string[] {
  const marked = lines.map((line) => {
    const item = parseItem(line);
    return item ? `\n${item.text}` : parseHeading(line) ? "" : line.text.trim();
  });
  return marked
    .join("\n")
    .split(/\n{2,}/)
    .filter((block) => block.trim() !== "");
}

function prdOf({ title, body }: Wd): PrdContent {
  const lines = parseLines(body);
  const goals = blocks(section(lines, "summary") ?? []);
  return {
    goals: goals.length > 0 ? goals : [title],
    acceptance: statements(lines, "acceptance criteria"),
  };
}

/** A WD's request, open: the one that it has, or a new one with its PRD filled in. */
export async function openRequest(
  ctx: Context,
  place: Place,
  wd: Wd,
  feature: Feature | undefined,
): Promise<Located & { extras?: object }> {
  if (feature?.request) {
    const there = { ...ctx, root: feature.root };
    if (!feature.open) await takeUpAgain(there, feature.request);
    return { ctx: there, ref: feature.request };
  }
  const id = featureSlug(place.slug, wd.id);
  const type = requestTypes.find((each) => each === wd.type);
  // Another WD's worktree is no place for it.
  const home = ctx.root.startsWith(join(place.root, WORKTREES, sep))
    ? { ...ctx, root: place.root }
    : ctx;
  const { data } = await start(home, { id, title: wd.title, type, prd: prdOf(wd) });
  return {
    ctx: home,
    ref: requireRequest(home, { rid: id, sessionId: data.sessionId }),
    extras: data,
  };
}

async function endingOf(ctx: Context, ref: RequestRef): Promise<Outcome | "abandoned"> {
  if (isAbandoned(readSummary(ctx.root, ref).state)) return "abandoned";
  const { step } = (await next(ctx, { rid: ref.id, sessionId: ref.session.id })).data;
  return step.outcome ?? "unverified";
}

/**
 * Reads a group, after recording the endings that never reached their WDs: a handoff written by
 * hand, or a close that was cut short.
 */
export async function readCaughtUp(
  ctx: Context,
  place: Place,
): Promise<{ group: Group; features: Features; ended: string[] }> {
  const [group, features] = [await readGroup(place), findFeatures(place)];
  const ended: string[] = [];
  for (const { id, stage } of group.wds) {
    const feature =
      stage === "SPECIFYING" || stage === "IMPLEMENTING" ? features.get(id) : undefined;
    if (!feature?.request || feature.open) continue;
    await recordEnding(
      ctx,
      place,
      id,
      await endingOf({ ...ctx, root: feature.root }, feature.request),
    );
    ended.push(id);
  }
  return { group: ended.length > 0 ? await readGroup(place) : group, features, ended };
}
