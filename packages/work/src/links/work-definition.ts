import { atLeast, stepsFor } from "@peaks/gates";
import { nameSome } from "@peaks/text";
import type { Addition, Link } from "@peaks/workflow";
import { moveWd, recordEnding, recordPlanned } from "../claim.js";
import { deliveryCommands, watchMerges } from "../delivery.js";
import { idsOf, parseFeatureSlug } from "../format/terms.js";
import { describeBlocker, type Group, type Wd } from "../group.js";
import { isHandedOut } from "../jobs/store.js";
import { findGroup, workCommand } from "../place.js";
import { readGroup } from "../read.js";

type Hook<Name extends keyof Link> = NonNullable<Link[Name]>;

/** The WD that a request carries out, if its id names one. */
async function findAssigned(root: string, requestId: string) {
  const named = parseFeatureSlug(requestId);
  const place = named && findGroup(root, named.group);
  const group = place && (await readGroup(place));
  const wd = group?.wds.find(({ id }) => id === named?.id);
  return group && wd && { group, wd };
}

const isUnstarted = ({ stage }: Wd): boolean => stage !== "IMPLEMENTING" && stage !== "COMPLETE";

const standing = ({ group, wd }: { group: Group; wd: Wd }): Addition["data"] => ({
  wd: { group: group.slug, id: wd.id, status: wd.status },
});

/** Advancing claims a WD that nobody started, so it has to hold to what `work start` would ask. */
export const problems: Hook<"problems"> = async (ctx, { request, gate }) => {
  const assigned = atLeast(gate, "implemented") && (await findAssigned(ctx.root, request.id));
  if (!assigned || !isUnstarted(assigned.wd)) return [];
  const { group, wd } = assigned;
  const awaited = idsOf(watchMerges(ctx, group).awaitedBy(wd, "here"));
  const causes = [
    ...wd.blockers.map((blocker) => [`is blocked by ${describeBlocker(blocker)}`, "status"]),
    ...(awaited.length > 0 ? [[`waits for the merge of ${nameSome(awaited)}`, "unmerged"]] : []),
  ];
  return causes.map(([cause, command]) => ({
    code: "OUT_OF_ORDER",
    message: `${wd.id} ${cause}.`,
    fix: workCommand(command, group.slug),
  }));
};

export const guide: Hook<"guide"> = async (ctx, { request, step }) => {
  const isDue = step === "implement" && !request.state.work?.started && !request.state.verdict;
  const assigned = isDue && (await findAssigned(ctx.root, request.id));
  if (!assigned) return undefined;
  const { group, wd } = assigned;
  const awaitsTurn = wd.stage === "IMPLEMENTING" && isHandedOut(group, wd.id);
  if (!isUnstarted(wd) && !awaitsTurn) return undefined;
  const start = workCommand("start", group.slug, wd.id);
  return { notes: [`Before changing any code, run \`${start}\`.`] };
};

export const passed: Hook<"passed"> = async (ctx, { request, gate }) => {
  const isPlanned = gate !== "prd" || !stepsFor(request.state.type).includes("plan");
  const assigned = isPlanned && !request.state.closed && (await findAssigned(ctx.root, request.id));
  if (!assigned || !isUnstarted(assigned.wd)) return undefined;
  const { group, wd } = assigned;
  const hasCode = atLeast(gate, "implemented");
  if (!hasCode) await recordPlanned(ctx, group, wd.id);
  else await moveWd(ctx, group, wd.id, (now) => (isUnstarted(now) ? "IMPLEMENTING" : undefined));
  const after = (await findAssigned(ctx.root, request.id)) ?? assigned;
  return { data: standing(after), nextActions: hasCode ? [] : [workCommand("resume", group.slug)] };
};

export const ended: Hook<"ended"> = async (ctx, { request, outcome }) => {
  const before = await findAssigned(ctx.root, request.id);
  if (!before) return undefined;
  await recordEnding(ctx, before.group, before.wd.id, outcome);
  const after = (await findAssigned(ctx.root, request.id)) ?? before;
  const { group, wd } = after;
  const delivery = outcome === "passed" && watchMerges(ctx, group).pending(wd.id);
  const elsewhere = group.root === ctx.root ? [] : ["--project", group.root];
  const resume = workCommand("resume", group.slug, ...elsewhere);
  const nextActions = [...deliveryCommands(delivery ? [delivery] : []), resume];
  return { data: standing(after), nextActions };
};
