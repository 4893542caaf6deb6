import { join } from "node:path";
import { type Context, orWarn, relativePath } from "@peaks/runtime-fs";
import type { Group, GroupOverview, WdStatus } from "@peaks/work";
import {
  featureSlug,
  isFinished,
  listStuck,
  overviewOf,
  readGroups,
  runStatus,
  someWarnings,
  workCommand,
} from "@peaks/work";
import type { Need } from "./needs.js";

type Wd = Group["wds"][number];

/** `STOPPED`: its agent was set aside for the user, or failed. `UNLANDED`: it passed, and its code is not on the target. */
export type WdState = WdStatus | "DAMAGED" | "STOPPED" | "UNLANDED";

export interface WdView {
  id: string;
  title: string;
  state: WdState;
  /** Why it is damaged or stopped. */
  why?: string;
  needs: readonly string[];
  /** The WDs of its group that it still waits for, and whatever else it does, in words. */
  waitsFor: string[];
  otherBlockers: string[];
  /** Who has its claim on the team's remote. */
  holder?: { owner: string; until?: string };
  /** The id of the request that carries it out, once there is one. */
  requestId: string;
  path: string;
}

export interface GroupView extends GroupOverview {
  wds: WdView[];
}

const nouns: Record<string, string> = {
  wd: "",
  file: "",
  adr: "The decision ",
  kb: "The research note ",
};

function blockersOf({ blockers }: Wd): Pick<WdView, "waitsFor" | "otherBlockers"> {
  const isPlainWait = ({ type, cause }: Wd["blockers"][number]): boolean =>
    type === "wd" && (cause === "unfinished" || cause === "blocked");
  return {
    waitsFor: blockers.filter(isPlainWait).map(({ ref }) => ref),
    otherBlockers: blockers
      .filter((blocker) => !isPlainWait(blocker))
      .map(({ type, ref, reason }) => `${nouns[type] ?? `The ${type} `}${ref}: ${reason}`),
  };
}

/** The WDs that the orchestrator has set aside, and those whose agent reported a failure. */
function stoppedIn(ctx: Context, { slug, wds }: Group): Need[] {
  const need = (id: string, reason: string, step: Need["steps"][number]): Need[] => {
    const wd = wds.find((each) => each.id === id && each.status !== "COMPLETE");
    const title = `${slug} ${id}: ${wd?.title}`;
    return wd
      ? [{ kind: "blocked", title, reasons: [reason], steps: [step], group: slug, wd: id }]
      : [];
  };
  const blocked = orWarn([], () => runStatus(ctx, slug))?.data.blocked ?? [];
  const stuck = orWarn([], () => listStuck(ctx, slug))?.data.stuck ?? [];
  return [
    ...blocked.flatMap(({ id, question }) =>
      need(id, question, {
        label: "Once it is settled, queue it again",
        command: workCommand("orchestrator", "unblock", slug, id),
      }),
    ),
    ...stuck.flatMap(({ wd_id: id, failure_reason: reason }) =>
      reason && !blocked.some((each) => each.id === id)
        ? need(id, `Its agent failed: ${reason}`, {
            label: "See the ways on",
            command: workCommand("resume", slug),
          })
        : [],
    ),
  ];
}

function readGroupView(ctx: Context, group: Group): { view: GroupView; needs: Need[] } {
  const stopped = stoppedIn(ctx, group);
  const wds = group.wds.map((wd): WdView => {
    const why = wd.damage?.message ?? stopped.find((need) => need.wd === wd.id)?.reasons[0];
    return {
      id: wd.id,
      title: wd.title,
      state: wd.damage ? "DAMAGED" : why !== undefined ? "STOPPED" : wd.status,
      why,
      needs: wd.needs,
      ...(wd.damage ? { waitsFor: [], otherBlockers: [] } : blockersOf(wd)),
      requestId: featureSlug(group.slug, wd.id),
      path: relativePath(ctx.root, join(group.root, wd.path)),
    };
  });
  return { view: { ...overviewOf(group), wds }, needs: stopped };
}

/** The project's work groups, the unfinished ones first, and what they need of the user. */
export async function readGroupViews(
  ctx: Context,
  health: string[],
): Promise<{ groups: GroupView[]; needs: Need[] }> {
  const read = (await readGroups(ctx.root)).map((group) => {
    const faults = group.faults.map(({ message }) => `Group ${group.slug}: ${message}`);
    health.push(...someWarnings(group), ...faults);
    return readGroupView(ctx, group);
  });
  return {
    groups: read
      .map(({ view }) => view)
      .sort((a, b) => Number(isFinished(a.summary)) - Number(isFinished(b.summary))),
    needs: read.flatMap(({ needs }) => needs),
  };
}
