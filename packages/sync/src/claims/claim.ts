import * as v from "valibot";
import { Label, Time } from "../outside.js";
import { isUnderWay, type Stage, stages } from "./stages.js";

const WdId = v.pipe(v.string(), v.regex(/^WD-\d{1,9}[a-z]?$/));

/** What a clone last did with a work definition. While that is under way, it has it `until` then. */
export const Claim = v.object({
  stage: v.picklist(stages),
  owner: Label,
  clone: Label,
  until: Time,
});
export type Claim = v.InferOutput<typeof Claim>;

/** A group's file on the remote: the ids that have been given out, and the claims. */
export const SharedGroup = v.object({ ids: v.array(WdId), claims: v.record(WdId, Claim) });
export type SharedGroup = v.InferOutput<typeof SharedGroup>;

export const LEASE_MS: number = 24 * 60 * 60 * 1000;

export interface Claimant {
  clone: string;
  now: Date;
  /** The status that it takes the WD to have, if it insists on one. */
  expected?: Stage;
}

/** Why another clone's claim stands in the way. Only the user's word gets past any but `held`. */
export function obstacleOf(
  claim: Claim | undefined,
  { clone, now, expected = "IMPLEMENTING" }: Claimant,
): "held" | "expired" | "further" | undefined {
  if (!claim || claim.clone === clone) return undefined;
  if (isUnderWay(claim.stage)) return Date.parse(claim.until) > now.getTime() ? "held" : "expired";
  return stages.indexOf(claim.stage) > stages.indexOf(expected) ? "further" : undefined;
}

/** A WD's stage in this clone. One that is `paused` is free for the taking. */
export const Held = v.object({ stage: v.picklist(stages), paused: v.optional(v.boolean()) });
export type Held = v.InferOutput<typeof Held>;

/** The claim that tells the team of a stage, or `undefined` if the present one does. A lease is renewed at half time. */
export function renewed(
  present: Claim | undefined,
  { stage, paused }: Held,
  { name, clone }: { name: string; clone: string },
  now: Date,
): Claim | undefined {
  const isLeased = isUnderWay(stage) && !paused;
  const left = Date.parse(present?.until ?? "") - now.getTime();
  const isCurrent =
    present?.clone === clone &&
    present.stage === stage &&
    (isLeased ? left > LEASE_MS / 2 : left <= 0);
  const until = new Date(now.getTime() + (isLeased ? LEASE_MS : 0)).toISOString();
  return isCurrent ? undefined : { stage, owner: name, clone, until };
}
