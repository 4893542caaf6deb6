import { actions, atLeast, stepsFor } from "@peaks/gates";
import { withMarkers } from "@peaks/git";
import { isShared, noteStage } from "@peaks/sync";
import { nameSome } from "@peaks/text";
import type { Addition, Link } from "@peaks/workflow";
import { moveWd, recordEnding, recordPlanned } from "../claim.js";
import { idsOf, parseFeatureSlug } from "../format/terms.js";
import { describeBlocker, type Group, type Wd } from "../group.js";
import { isHandedOut } from "../jobs/store.js";
import { isApart } from "../landing/passed.js";
import { watchLanding } from "../landing/watch.js";
import { findGroup, workCommand } from "../place.js";
import { readGroup } from "../read.js";
import { claimHolders, rivalsFor, tellTeam, withClaim } from "../team.js";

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
  const marked = withMarkers(ctx, request.state.returned?.conflicts ?? []);
  if (marked.length > 0)
    return [
      {
        code: "MERGE_IN_PROGRESS",
        message: `A conflict's markers are left in ${nameSome(marked)}.`,
      },
    ];
  const assigned = atLeast(gate, "implemented") && (await findAssigned(ctx.root, request.id));
  if (!assigned || !isUnstarted(assigned.wd)) return [];
  const { group, wd } = assigned;
  const awaited = idsOf(watchLanding(ctx, group).awaitedBy(wd, "here"));
  const rival = rivalsFor(ctx, group)(wd.id);
  const causes = [
    ...wd.blockers.map((blocker) => [`is blocked by ${describeBlocker(blocker)}`, "status"]),
    ...(awaited.length > 0 ? [[`waits for the merge of ${nameSome(awaited)}`, "land"]] : []),
    ...(rival ? [[`is claimed by ${rival.owner} until ${rival.until}`, "resume"]] : []),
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
  const nextActions = hasCode ? [] : [workCommand("resume", group.slug)];
  return { data: standing(after), nextActions, warnings: await tellTeam(ctx) };
};

export const ended: Hook<"ended"> = async (ctx, { request, outcome }) => {
  const before = await findAssigned(ctx.root, request.id);
  if (!before) return undefined;
  const passed =
    outcome === "passed" ? watchLanding(ctx, before.group).waiting(before.wd.id) : undefined;
  await recordEnding(ctx, before.group, before.wd.id, outcome, isApart(passed));
  const after = (await findAssigned(ctx.root, request.id)) ?? before;
  const { group } = after;
  const elsewhere = group.root === ctx.root ? [] : ["--project", group.root];
  const verbs = passed ? ["land", "resume"] : ["resume"];
  const nextActions = verbs.map((verb) => workCommand(verb, group.slug, ...elsewhere));
  return { data: standing(after), nextActions };
};

/** A pause ends the lease, so that a teammate can take the WD over on their user's word. */
export const paused: Hook<"paused"> = async (ctx, requestId) => {
  const named = requestId && isShared(ctx) && parseFeatureSlug(requestId);
  if (named) await noteStage(ctx, named, { paused: true });
  return undefined;
};

/** Resuming a WD's request is that word. */
export const accepted: Hook<"accepted"> = async (ctx, { request }) => {
  const assigned = isShared(ctx) && (await findAssigned(ctx.root, request.id));
  const holder = assigned && claimHolders(ctx, assigned.group).get(assigned.wd.id);
  if (!assigned || !holder) return undefined;
  const { group, wd } = assigned;
  const team = { confirm: true, retry: actions.accept(request.id) };
  const claim = { group: group.slug, id: wd.id, from: wd.stage, stage: holder.stage };
  await withClaim(ctx, team, claim, () => moveWd(ctx, group, wd.id, () => holder.stage));
  return undefined;
};
