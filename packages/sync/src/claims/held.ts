import type { Repo } from "@peaks/git";
import { exists, gitHome, withLock } from "@peaks/runtime-fs";
import * as v from "valibot";
import { cloneId, type Home, homeOf, notePath, readNote, writeNote } from "../home.js";
import { readSeen } from "../seen.js";
import { Held, type Holder, isUnderWay, type Stage } from "./claim.js";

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
    const [before, after] = [readHeld(home), change(readHeld(home))];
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

/** Who has each WD that is under way, as of the last sync. It uses no network. */
export function claimHolders(repo: Repo, slug: string): Map<string, Holder & { isOwn: boolean }> {
  const home = gitHome(repo.root) && homeOf(repo);
  if (!home || !exists(home.git, notePath(home, "seen"))) return new Map();
  const [{ groups }, own] = [readSeen(home), cloneId(home)];
  const claims = Object.entries(groups[slug]?.claims ?? {}).filter(([, { stage }]) =>
    isUnderWay(stage),
  );
  return new Map(
    claims.map(([id, { clone, ...holder }]) => [id, { ...holder, isOwn: clone === own }]),
  );
}
