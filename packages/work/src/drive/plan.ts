import type { Context, Report } from "@peaks/runtime-fs";
import { moveWd } from "../claim.js";
import type { Feature } from "../features.js";
import { requireGroup } from "../place.js";
import { recordPlanned } from "../progress.js";
import type { Group } from "../read.js";
import { requireWd, workCommand } from "../read.js";
import type { Wd } from "../readiness.js";
import type { HandedOut, Taken } from "./assignment.js";
import { chooseMode, handedOut, handOut, takenBy } from "./assignment.js";
import { inTurn, keyword, nothingTo, takeEach, wrongStatus } from "./choose.js";
import type { Located } from "./request.js";
import { openRequest, readCaughtUp, takingTurns } from "./request.js";

export interface DriveOptions {
  group: string;
  /** A WD's id, `next` or `all`. */
  which: string;
  mode?: string;
}

const needsPlan = ({ step }: Taken): boolean => step.id === "prd" || step.id === "plan";

/** A WD that the kit is planning here has no request yet, and may be given one. */
function refuseUnready(group: Group, wd: Wd, feature: Feature | undefined): void {
  const isKits = wd.status === "SPECIFYING" && feature && !feature.request;
  if (wd.status !== "READY" && !isKits) throw wrongStatus(group, wd, "READY");
}

async function planOne(
  ctx: Context,
  group: Group,
  wd: Wd,
  feature?: Feature,
): Promise<{ at: Located; taken: Taken }> {
  const { extras, ...at } = await openRequest(ctx, group, wd, feature);
  await moveWd(ctx, group, wd.id, (now) => {
    refuseUnready(group, now, feature);
    return "SPECIFYING";
  });
  const taken = { ...extras, ...(await takenBy(ctx, group, wd, at)) };
  // A docs or chore request has nothing to plan.
  if (!needsPlan(taken)) await recordPlanned(ctx, group, wd.id);
  return { at, taken };
}

/** Claims a READY WD as SPECIFYING and begins its request. `all` hands each to a sub-agent. */
export function planWork(ctx: Context, options: DriveOptions): Promise<Report<Taken | HandedOut>> {
  const place = requireGroup(ctx.root, options.group);
  return takingTurns(place, async () => {
    const { group, features } = await readCaughtUp(ctx, place);
    const which = keyword(options.which);
    const ready = inTurn(group.wds.filter(({ status }) => status === "READY"));
    const first = which ? ready[0] : requireWd(group, options.which);
    if (!first) throw nothingTo(group, "READY");
    refuseUnready(group, first, features.get(first.id));
    const warnings = await chooseMode(ctx, options.mode);
    if (which !== "all") {
      const { taken } = await planOne(ctx, group, first, features.get(first.id));
      const nextActions = needsPlan(taken) ? [] : [workCommand("start", group.slug, first.id)];
      return { data: taken, warnings, nextActions };
    }
    const calls = await takeEach(ready, warnings, async (wd) => {
      const { at, taken } = await planOne(ctx, group, wd, features.get(wd.id));
      return needsPlan(taken) ? [await handOut(ctx, group, wd, at, "plan")] : [];
    });
    return {
      data: handedOut(calls.flat()),
      warnings,
      nextActions: [workCommand("resume", group.slug)],
    };
  });
}
