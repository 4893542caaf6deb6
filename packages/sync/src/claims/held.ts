import type { Repo } from "@peaks/git";
import type { Context } from "@peaks/runtime-fs";
import { exists, gitHome, withLock } from "@peaks/runtime-fs";
import * as v from "valibot";
import { cloneId, type Home, homeOf, notePath, readNote, writeNote } from "../home.js";
import { readSeen } from "../seen.js";
import { type Claim, Held, obstacleOf } from "./claim.js";
import { isUnderWay, type Stage } from "./stages.js";

// What this clone has to tell the team of its work definitions. Noting it needs no network.

const Item = v.object({
  group: v.string(),
  id: v.string(),
  ...Held.entries,
  isTold: v.optional(v.boolean()),
});
export type HeldItem = v.InferOutput<typeof Item>;

export function readHeld(home: Home): HeldItem[] {
  return readNote(home, "held", v.object({ held: v.array(Item) }))?.held ?? [];
}

export function changeHeld(home: Home, change: (held: HeldItem[]) => HeldItem[]): Promise<void> {
  return withLock(home.git, notePath(home, "held"), () => {
    const before = readHeld(home);
    const after = change(before);
    if (JSON.stringify(before) !== JSON.stringify(after)) writeNote(home, "held", { held: after });
  });
}

/** Notes a WD's stage for the next sync. Without a stage, only whether it is paused changes. */
export function noteStage(
  repo: Repo,
  { group, id }: { group: string; id: string },
  { stage, paused }: { stage?: Stage; paused?: boolean },
): Promise<void> {
  return changeHeld(homeOf(repo), (held) => {
    const earlier = held.find((each) => each.group === group && each.id === id);
    const next = stage ?? earlier?.stage;
    if (!next || (earlier?.stage === next && !earlier.paused === !paused)) return held;
    return [...held.filter((each) => each !== earlier), { group, id, stage: next, paused }];
  });
}

/** Whether a stage has been noted that the team has not heard of. */
export const owesNews = (repo: Repo): boolean =>
  readHeld(homeOf(repo)).some(({ isTold }) => !isTold);

export interface Holder extends Omit<Claim, "clone"> {
  /** It is another clone, and its lease has not ended. */
  isRival: boolean;
}

interface GroupPlace {
  root: string;
  slug: string;
}

/** A group's claims as of the last sync, each with why it stands in this clone's way. It uses no network. */
function seenClaims({ env, now }: Context, { root, slug }: GroupPlace) {
  const home = gitHome(root) && homeOf({ root, env });
  if (!home || !exists(home.git, notePath(home, "seen"))) return [];
  const me = { clone: cloneId(home) ?? "", now: now() };
  const claims = Object.entries(readSeen(home).groups[slug]?.claims ?? {});
  return claims.map(([id, claim]) => ({ id, claim, obstacle: obstacleOf(claim, me) }));
}

/** Who has each WD of a group that is under way. */
export function claimHolders(ctx: Context, place: GroupPlace): Map<string, Holder> {
  const holders = new Map<string, Holder>();
  for (const { id, claim, obstacle } of seenClaims(ctx, place)) {
    const { clone: _, ...holder } = claim;
    if (isUnderWay(claim.stage)) holders.set(id, { ...holder, isRival: obstacle === "held" });
  }
  return holders;
}

/** Who has completed each WD of a group that was completed in another clone. */
export function completedElsewhere(ctx: Context, place: GroupPlace): Map<string, string> {
  const completed = seenClaims(ctx, place).filter(({ obstacle }) => obstacle === "further");
  return new Map(completed.map(({ id, claim }) => [id, claim.owner]));
}
