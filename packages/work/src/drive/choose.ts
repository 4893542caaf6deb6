import { actions, printAction } from "@peaks/gates";
import { PeaksError } from "@peaks/runtime-fs";
import { claimConflict } from "../claim.js";
import { featureSlug } from "../format/ids.js";
import type { Group } from "../read.js";
import { workCommand } from "../read.js";
import type { Wd } from "../readiness.js";
import { describeBlocker } from "../readiness.js";

/** The order in which WDs are taken: those that unblock most first, then those that need fewest. */
export function inTurn(wds: readonly Wd[]): Wd[] {
  return wds.toSorted((a, b) => b.unblocks.length - a.unblocks.length || a.depsCount - b.depsCount);
}

/** `next`, `all`, or `undefined` for the id of a WD. */
export function keyword(which: string): "next" | "all" | undefined {
  return (["next", "all"] as const).find((word) => word === which.toLowerCase());
}

export function nothingTo({ slug }: Group, status: string): PeaksError {
  return new PeaksError("NO_WORK", `No WD of ${slug} is ${status}.`, {
    nextActions: [workCommand("resume", slug)],
  });
}

/** Why a WD whose request ended at a block or at the repair cap is left where it is. */
export function awaitsUser({ slug }: Group, { id }: Wd): string {
  const reopen = printAction(actions.reopen(featureSlug(slug, id)));
  return `${id} was stopped by a block or the repair cap. If the user wants another try: \`${reopen}\``;
}

/** Why a WD is not in the status that a command takes it from. */
export function wrongStatus({ slug }: Group, wd: Wd, wanted: "READY" | "SPECIFIED"): PeaksError {
  const { id, status, blockers } = wd;
  if (status === "BLOCKED") {
    const causes = blockers.map(describeBlocker);
    return new PeaksError("WD_BLOCKED", `${id} is BLOCKED: ${causes.join("; ")}.`, {
      data: { id, blockers: causes },
      nextActions: [workCommand("resume", slug)],
    });
  }
  if (status !== "READY") return claimConflict(slug, wd, wanted);
  return new PeaksError("OUT_OF_ORDER", `${id} is READY, and has to be planned first.`, {
    nextActions: [workCommand("plan", slug, id)],
  });
}

/**
 * Calls `take` for each WD. Only the first can fail the command: after that a WD is claimed, and
 * the caller must get its tool call, so later failures become warnings.
 */
export async function takeEach<T>(
  wds: readonly Wd[],
  warnings: string[],
  take: (wd: Wd, index: number) => Promise<T>,
): Promise<T[]> {
  const taken: T[] = [];
  for (const wd of wds) {
    try {
      taken.push(await take(wd, taken.length));
    } catch (error) {
      if (taken.length === 0 || !(error instanceof PeaksError)) throw error;
      warnings.push(`${wd.id} was left out: ${error.message}`);
    }
  }
  return taken;
}
