import { type Context, PeaksError } from "@peaks/runtime-fs";
import { holdClaim, isShared, noteStage, owesNews, syncIfShared } from "@peaks/sync";
import type { Action } from "@peaks/text";
import type { Stage } from "./format/terms.js";

// With `sync` on, claims and ids go through the remote. Without it, none of this does anything.

/** The flags of a command that claims a WD or gives out ids. */
export interface TeamOptions {
  /** Do without the remote. */
  alone?: boolean;
  /** The user's word, to take over a WD whose lease has ended. */
  confirm?: boolean;
}

/** Those flags, with the command that they were given to. */
export interface Team extends TeamOptions {
  retry: Action;
}

export const asksRemote = (ctx: Context, { alone }: TeamOptions): boolean =>
  !alone && isShared(ctx);

/** Has the remote grant a WD to this clone, and then does `work`. If that fails, the WD is given up again. */
export async function withClaim<T>(
  ctx: Context,
  team: Team,
  claim: { group: string; id: string; from: Stage; stage: Stage; expected?: Stage },
  work: () => Promise<T>,
): Promise<T> {
  if (!asksRemote(ctx, team)) return work();
  await holdClaim(ctx, { ...claim, retry: team.retry, confirm: team.confirm });
  return work().catch(async (error) => {
    // With a conflict another agent of this clone has the WD, so the claim stands.
    if (!isTaken(error)) await noteStage(ctx, claim, { stage: claim.from });
    throw error;
  });
}

/** Whether an error says that someone else has a WD. */
export function isTaken(error: unknown): error is PeaksError {
  return error instanceof PeaksError && (error.code === "CLAIM_CONFLICT" || "owner" in error.data);
}

/** Syncs if the team has yet to hear of a WD's stage, and gives the warnings. */
export async function tellTeam(ctx: Context, options: TeamOptions = {}): Promise<string[]> {
  return asksRemote(ctx, options) && owesNews(ctx) ? syncIfShared(ctx) : [];
}
