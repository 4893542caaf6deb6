import type { GroupOverview } from "../overview.js";
import { isFinished, overviewOf, readGroups, tally } from "../overview.js";
import { someWarnings } from "../read.js";

export interface WorkOverview extends GroupOverview {
  /** The counts in a few characters, or `null` once every WD is complete. */
  tally: string | null;
}

/** The project's work groups, the unfinished ones first. */
export async function readWork(root: string, warnings: string[]): Promise<WorkOverview[]> {
  const groups = await readGroups(root);
  warnings.push(...groups.flatMap(someWarnings).slice(0, 2));
  return groups
    .map(overviewOf)
    .map((each) => ({ ...each, tally: isFinished(each.summary) ? null : tally(each.summary) }))
    .sort((a, b) => Number(!a.tally) - Number(!b.tally));
}
