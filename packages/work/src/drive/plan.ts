import type { Context, Report } from "@peaks/runtime-fs";
import { moveWd, recordPlanned } from "../claim.js";
import { having, requireWd, type Wd } from "../group.js";
import { waitsOnlyForLanding, watchLanding } from "../landing/watch.js";
import { requireGroup, workCommand } from "../place.js";
import { type HandedOut, handOut, handOutEach, type Taken, takenBy } from "./assignment.js";
import { chooseMode, claiming, type Drive, driving, type Located, openRequest } from "./drive.js";
import {
  type DriveOptions,
  firstFree,
  inTurn,
  keyword,
  nothingTo,
  teamOf,
  waitingForMerge,
  wrongStatus,
} from "./take.js";

const needsPlan = ({ step }: Taken): boolean => step.id === "prd" || step.id === "plan";

/** A WD that the kit is planning here has no request yet, and may be given one. */
function refuseUnready({ group, features }: Drive, wd: Wd): void {
  const feature = features.get(wd.id);
  const isKits = wd.status === "SPECIFYING" && feature && !feature.request;
  if (wd.status !== "READY" && !isKits) throw wrongStatus(group, wd, "READY");
}

/** The request is made before the claim, so after a crash between them the WD can be planned again. */
async function planOne(drive: Drive, wd: Wd): Promise<{ at: Located; taken: Taken }> {
  const { ctx, group } = drive;
  const at = await claiming(drive, wd, "SPECIFYING", async () => {
    const opened = await openRequest(drive, wd);
    await moveWd(ctx, group, wd.id, (now) => {
      refuseUnready(drive, now);
      return "SPECIFYING";
    });
    return opened;
  });
  const taken = { ...at.started, ...(await takenBy(drive, wd, at)) };
  // A docs or chore request has nothing to plan.
  if (!needsPlan(taken)) await recordPlanned(ctx, group, wd.id);
  return { at, taken };
}

async function planChosen(drive: Drive, options: DriveOptions): Promise<Report<Taken | HandedOut>> {
  const { ctx, group } = drive;
  const which = keyword(options.which);
  const ready = inTurn(having(group.wds, "READY"));
  const first = which ? ready[0] : requireWd(group, options.which);
  const watch = watchLanding(ctx, group, drive.features);
  const held = (first ? [first] : group.wds).filter((wd) => waitsOnlyForLanding(wd, watch));
  if (held.length > 0) throw waitingForMerge(held, (wd) => watch.awaitedBy(wd, "here"));
  if (!first) throw nothingTo(group, "READY");
  refuseUnready(drive, first);
  await chooseMode(drive, options.mode);
  if (which !== "all") {
    const others = which ? ready.slice(1) : [];
    const { taken } = await firstFree([first, ...others], (wd) => planOne(drive, wd));
    const nextActions = needsPlan(taken) ? [] : [workCommand("start", group.slug, taken.id)];
    return { data: taken, nextActions };
  }
  const data = await handOutEach(drive, ready, async (wd) => {
    const { at, taken } = await planOne(drive, wd);
    return needsPlan(taken) ? handOut(drive, wd, at, "plan") : undefined;
  });
  return { data, nextActions: [workCommand("resume", group.slug)] };
}

/** Claims a READY WD as SPECIFYING and begins its request. `all` hands each to a sub-agent. */
export function planWork(ctx: Context, options: DriveOptions): Promise<Report<Taken | HandedOut>> {
  const place = requireGroup(ctx.root, options.group);
  return driving(ctx, place, teamOf("plan", options), (drive) => planChosen(drive, options));
}
