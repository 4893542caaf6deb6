import { PeaksError } from "@peaks/runtime-fs";
import { nameSome, sortBy } from "@peaks/text";
import { claimConflict } from "../claim.js";
import { idsOf, type WdStatus } from "../format/terms.js";
import { describeBlocker, type Group, type Wd } from "../group.js";
import type { Passed } from "../landing/passed.js";
import { landCommands } from "../landing/watch.js";
import { workCommand, workError } from "../place.js";
import { isTaken, type Team, type TeamOptions } from "../team.js";

// What `work plan` and `work start` share: which WD is taken, and why one cannot be.

export interface DriveOptions extends TeamOptions {
  group: string;
  /** A WD's id, `next` or `all`. */
  which: string;
  mode?: string;
}

/** The order in which WDs are taken: those that unblock most first, then those that need fewest. */
export function inTurn(wds: readonly Wd[]): Wd[] {
  return sortBy(
    wds,
    (wd) => -wd.unblocks.length,
    (wd) => wd.depsCount,
  );
}

/** `next`, `all`, or `undefined` for the id of a WD. */
export function keyword(which: string): "next" | "all" | undefined {
  return (["next", "all"] as const).find((word) => word === which.toLowerCase());
}

export const nothingTo = ({ slug }: Group, status: WdStatus): PeaksError =>
  workError("NO_WORK", `No WD of ${slug} is ${status}.`, "resume", slug);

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
  const message = `${id} is READY, and has to be planned first.`;
  return workError("OUT_OF_ORDER", message, "plan", slug, id);
}

export function teamOf(
  verb: string,
  { group, which, mode, alone, confirm }: DriveOptions,
  ...flags: (string | false)[]
): Team {
  const retry = workCommand(verb, group, which, ...flags, ...(mode ? ["--mode", mode] : []));
  return { alone, confirm, retry };
}

export function waitingForMerge(wds: readonly Wd[], awaitedBy: (wd: Wd) => Passed[]): PeaksError {
  const awaited = wds.flatMap(awaitedBy);
  const [ids, needed] = [idsOf(wds), [...new Set(idsOf(awaited))]];
  return new PeaksError(
    "WAITING_FOR_MERGE",
    `${nameSome(ids)} would start without the code of ${nameSome(needed)}. Land that first, on the user's word.`,
    { data: { waitingForMerge: ids }, nextActions: landCommands(awaited) },
  );
}

/** Takes the first of some WDs that no other clone has. */
export async function firstFree<T>(
  [wd, ...rest]: readonly [Wd, ...Wd[]],
  take: (wd: Wd) => Promise<T>,
): Promise<T> {
  return take(wd).catch((error) => {
    const [next, ...others] = rest;
    if (!next || !isTaken(error)) throw error;
    return firstFree([next, ...others], take);
  });
}
