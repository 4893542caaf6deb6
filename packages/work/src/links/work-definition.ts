import { actions, atLeast, type Problem, stepsFor } from "@peaks/gates";
import { withMarkers } from "@peaks/git";
import { type Context, caught, errorCode, PeaksError } from "@peaks/runtime-fs";
import { claimHolders, isShared, noteStage } from "@peaks/sync";
import { nameSome, present } from "@peaks/text";
import type { Addition, Link } from "@peaks/workflow";
import { moveWd, recordEnding, recordPlanned } from "../claim.js";
import { reopenWorktree } from "../drive/worktree.js";
import { idsOf, parseFeatureSlug } from "../format/terms.js";
import { describeBlocker, type Group, type Wd } from "../group.js";
import { isHandedOut } from "../jobs/store.js";
import { isApart } from "../landing/passed.js";
import { watchLanding } from "../landing/watch.js";
import { findGroup, isOwnWorktree, placeOf, requireGroup, workCommand } from "../place.js";
import { readGroup } from "../read.js";
import { rivalsFor } from "../rivals.js";
import { tellTeam, withClaim } from "../team.js";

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

/** With `sync` on, the claim has to be won before the gate can pass. */
async function claimFirst(ctx: Context, { slug }: Group, { id, stage }: Wd): Promise<Problem[]> {
  const team = { retry: workCommand("claim", slug, id, stage, "IMPLEMENTING") };
  const move = () => moveWd(ctx, requireGroup(ctx.root, slug), id, () => "IMPLEMENTING");
  const claim = { group: slug, id, from: stage, stage: "IMPLEMENTING" } as const;
  const refusal = await withClaim(ctx, team, claim, move).catch(caught);
  if (!(refusal instanceof PeaksError)) return [];
  return [{ code: "OUT_OF_ORDER", message: refusal.message, fix: refusal.nextActions[0] }];
}

/** Advancing claims a WD that nobody started, so it has to hold to what `work start` would ask. */
export const problems: Hook<"problems"> = async (ctx, { request, gate }) => {
  const marked = withMarkers(ctx, request.state.returned?.conflicts ?? []);
  const message = `A conflict's markers are left in ${nameSome(marked)}.`;
  if (marked.length > 0) return [{ code: "MERGE_IN_PROGRESS", message }];
  const assigned = atLeast(gate, "implemented") && (await findAssigned(ctx.root, request.id));
  if (!assigned) return [];
  const { group, wd } = assigned;
  const objection = (cause: string, command: string): Problem => ({
    code: "OUT_OF_ORDER",
    message: `${wd.id} ${cause}.`,
    fix: workCommand(command, group.slug),
  });
  const rival = rivalsFor(ctx, group)(wd.id);
  if (!isUnstarted(wd))
    return rival ? [objection(`is claimed by ${rival.owner} until ${rival.until}`, "resume")] : [];
  const awaited = idsOf(watchLanding(ctx, group).awaitedBy(wd, "here"));
  const found = present(
    ...wd.blockers.map((each) => objection(`is blocked by ${describeBlocker(each)}`, "status")),
    awaited.length > 0 && objection(`waits for the merge of ${nameSome(awaited)}`, "land"),
  );
  return found.length === 0 && isShared(ctx) ? claimFirst(ctx, group, wd) : found;
};

export const guide: Hook<"guide"> = async (ctx, { request, step }) => {
  const isDue = step === "implement" && !request.state.work?.started && !request.state.verdict;
  const assigned = isDue && (await findAssigned(ctx.root, request.id));
  if (!assigned) return undefined;
  const { group, wd } = assigned;
  const awaitsTurn = wd.stage === "IMPLEMENTING" && isHandedOut(group, wd.id);
  if (!isUnstarted(wd) && !awaitsTurn) return undefined;
  const start = workCommand("start", group.slug, wd.id);
  const run = workCommand("run", group.slug);
  return { notes: [`Before changing any code, run \`${start}\`, or leave it to \`${run}\`.`] };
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

/** Resuming a WD's request is that word. One that another clone still has is refused. */
async function takeOver(ctx: Context, requestId: string): Promise<Addition | undefined> {
  const named = isShared(ctx) ? parseFeatureSlug(requestId) : undefined;
  const holder = named && claimHolders(ctx, placeOf(ctx.root, named.group)).get(named.id);
  if (!named || !holder) return undefined;
  const { stage } = holder;
  const assigned = await findAssigned(ctx.root, requestId);
  const take = async (): Promise<undefined> => {
    if (assigned) await moveWd(ctx, assigned.group, named.id, () => stage);
  };
  const team = { confirm: true, retry: actions.accept(requestId) };
  return withClaim(ctx, team, { ...named, from: assigned?.wd.stage ?? stage, stage }, take).catch(
    async (error) => {
      // Work that this clone has, or that was left, goes on without the remote.
      if (holder.isRival || errorCode(error) !== "REMOTE_UNREACHABLE") throw error;
      await take();
      return { warnings: [`The remote cannot be reached, so ${named.id} is claimed only here.`] };
    },
  );
}

/** A request that went with its worktree gets that back. */
export const accepting: Hook<"accepting"> = async (ctx, request) => {
  const claimed = await takeOver(ctx, request.id);
  const assigned = request.isCopy && (await findAssigned(ctx.root, request.id));
  if (assigned) reopenWorktree(ctx, assigned.group, request);
  return claimed;
};

/** What took a request from its worktree took the installed packages too. */
export const accepted: Hook<"accepted"> = async (ctx, { request, wasCopy }) => {
  const assigned = wasCopy && (await findAssigned(ctx.root, request.id));
  if (!assigned || !isOwnWorktree(assigned.group, request.id, ctx.root)) return undefined;
  const [{ waitUntil }, { runSetup }] = [
    await import("@peaks/checks"),
    await import("@peaks/checks/running"),
  ];
  const failure = await runSetup(ctx, waitUntil(ctx.env));
  return { warnings: failure ? [failure] : [] };
};
