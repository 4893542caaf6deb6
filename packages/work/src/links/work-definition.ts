import { atLeast, stepsFor } from "@peaks/gates";
import type { Context } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import type { Addition, Link } from "@peaks/workflow";
import { moveWd } from "../claim.js";
import { deliveryCommands, watchMerges } from "../delivery.js";
import { isHandedOut } from "../jobs/markers.js";
import type { Assigned } from "../progress.js";
import { findAssigned, recordEnding, recordPlanned } from "../progress.js";
import { workCommand } from "../read.js";
import type { Wd } from "../readiness.js";
import { describeBlocker } from "../readiness.js";

type Hook<Name extends keyof Link> = NonNullable<Link[Name]>;

const isUnstarted = ({ stage }: Wd): boolean => stage !== "IMPLEMENTING" && stage !== "COMPLETE";

function standing({ group, wd }: Assigned): Addition {
  return { data: { wd: { group: group.slug, id: wd.id, status: wd.status } } };
}

async function standingNow(ctx: Context, requestId: string): Promise<Addition | undefined> {
  const assigned = await findAssigned(ctx.root, requestId);
  return assigned && standing(assigned);
}

/** Advancing claims a WD that nobody started, so it has to hold to what `work start` would ask. */
export const problems: Hook<"problems"> = async (ctx, { request, gate }) => {
  const assigned = atLeast(gate, "implemented") && (await findAssigned(ctx.root, request.id));
  if (!assigned || !isUnstarted(assigned.wd)) return [];
  const { group, wd } = assigned;
  const awaited = watchMerges(ctx, group)
    .awaitedBy(wd, "here")
    .map(({ id }) => id);
  const causes = [
    ...wd.blockers.map((blocker) => [`is blocked by ${describeBlocker(blocker)}`, "status"]),
    ...(awaited.length > 0 ? [[`waits for the merge of ${nameSome(awaited)}`, "unmerged"]] : []),
  ];
  return causes.map(([cause, command]) => ({
    code: "OUT_OF_ORDER",
    message: `${wd.id} ${cause}.`,
    fix: { command: `peaks work ${command}`, args: [group.slug] },
  }));
};

export const guide: Hook<"guide"> = async (ctx, { request, step }) => {
  const isDue = step === "implement" && !request.state.work?.started && !request.state.verdict;
  const assigned = isDue && (await findAssigned(ctx.root, request.id));
  if (!assigned) return undefined;
  const { group, wd } = assigned;
  const awaitsTurn = wd.stage === "IMPLEMENTING" && isHandedOut(group, wd.id);
  if (!isUnstarted(wd) && !awaitsTurn) return undefined;
  return {
    notes: [`Before changing any code, run \`${workCommand("start", group.slug, wd.id)}\`.`],
  };
};

export const passed: Hook<"passed"> = async (ctx, { request, gate }) => {
  const isPlanned = gate !== "prd" || !stepsFor(request.state.type).includes("plan");
  const assigned = isPlanned && !request.state.closed && (await findAssigned(ctx.root, request.id));
  if (!assigned || !isUnstarted(assigned.wd)) return undefined;
  const { group, wd } = assigned;
  if (atLeast(gate, "implemented")) {
    await moveWd(ctx, group, wd.id, (now) => (isUnstarted(now) ? "IMPLEMENTING" : undefined));
    return standingNow(ctx, request.id);
  }
  await recordPlanned(ctx, group, wd.id);
  return {
    ...(await standingNow(ctx, request.id)),
    nextActions: [workCommand("resume", group.slug)],
  };
};

export const ended: Hook<"ended"> = async (ctx, { request, outcome }) => {
  const before = await findAssigned(ctx.root, request.id);
  if (!before) return undefined;
  await recordEnding(ctx, before.group, before.wd.id, outcome);
  const after = (await findAssigned(ctx.root, request.id)) ?? before;
  const { group, wd } = after;
  const delivery = outcome === "passed" && watchMerges(ctx, group).pending(wd.id);
  return {
    ...standing(after),
    nextActions: [
      ...deliveryCommands(delivery ? [delivery] : []),
      workCommand(
        "resume",
        group.slug,
        ...(group.root === ctx.root ? [] : ["--project", group.root]),
      ),
    ],
  };
};
