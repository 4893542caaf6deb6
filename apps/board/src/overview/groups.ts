import type { Group, GroupOverview, WdStatus } from "@peaks/work";
import {
  describeBlocker,
  featureSlug,
  isFinished,
  overviewOf,
  readGroups,
  someWarnings,
} from "@peaks/work";
import type { Health } from "./health.js";
import { pathFrom } from "./places.js";

export interface WdView {
  id: string;
  title: string;
  status: WdStatus;
  needs: readonly string[];
  blockers: string[];
  /** The id of the request that carries it out, once there is one. */
  requestId: string;
  path: string;
}

export interface GroupView extends GroupOverview {
  wds: WdView[];
}

function viewOf(root: string, group: Group): GroupView {
  const wds = group.wds.map(({ id, title, status, needs, blockers, path }) => ({
    ...{ id, title, status, needs },
    blockers: blockers.map(describeBlocker),
    requestId: featureSlug(group.slug, id),
    path: pathFrom(root, group.root, path),
  }));
  return { ...overviewOf(group), wds };
}

/** The project's work groups, the unfinished ones first. */
export async function readGroupViews(root: string, health: Health): Promise<GroupView[]> {
  const groups = await readGroups(root);
  for (const group of groups) {
    const faults = group.faults.map(({ message }) => `Group ${group.slug}: ${message}`);
    health.push(...someWarnings(group), ...faults);
  }
  return groups
    .map((group) => viewOf(root, group))
    .sort((a, b) => Number(isFinished(a.summary)) - Number(isFinished(b.summary)));
}
