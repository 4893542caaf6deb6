import { type Context, PeaksError } from "@peaks/runtime-fs";
import { type Action, action } from "@peaks/text";
import type { Round } from "../round.js";
import { type Claim, obstacleOf, renewed } from "./claim.js";
import { editGroup, groupIn } from "./groups.js";
import { noteStage } from "./held.js";
import type { Stage } from "./stages.js";

/** Makes a change on the remote in one push. `retry` is the user's command, for the way on without the remote. */
async function atomically(
  ctx: Context,
  retry: Action,
  edit: (round: Round) => void,
): Promise<void> {
  const { exchange } = await import("../exchange.js");
  await exchange(ctx, { edit }).catch((error) => {
    if (!(error instanceof PeaksError) || !/^(REMOTE_|NO_REMOTE)/.test(error.code)) throw error;
    const message = `${error.message}\nNothing is claimed. With --alone this clone goes on by itself, and a teammate may do the same work.`;
    throw new PeaksError(error.code, message, { nextActions: [retry.with("--alone")] });
  });
}

export interface Claiming {
  group: string;
  id: string;
  stage: Stage;
  /** The status that the WD must not have gone past elsewhere. */
  expected?: Stage;
  /** The user's word, for one that another clone has left or finished. */
  confirm?: boolean;
  retry: Action;
}

function refusal(
  { group, id, retry }: Claiming,
  { owner, stage, until }: Claim,
  why: NonNullable<ReturnType<typeof obstacleOf>>,
): PeaksError {
  const data = { id, owner, until, actual: stage };
  const message = {
    held: `${id} is ${stage} with ${owner}, who has it until ${until}.`,
    expired: `${id} was ${stage} with ${owner}, whose lease ended at ${until}. Take it over only on the user's word.`,
    further: `${owner} has made ${id} ${stage}, which this checkout has not pulled. Do it again only on the user's word.`,
  }[why];
  const code = why === "expired" ? "CONFIRMATION_REQUIRED" : "CLAIM_CONFLICT";
  const way = why === "held" ? action("peaks work resume", group) : retry.with("--confirm");
  return new PeaksError(code, message, { data, nextActions: [way] });
}

/** Claims a WD on the remote. Of any number of clones one wins, and the rest are told who has it. */
export async function holdClaim(ctx: Context, claiming: Claiming): Promise<void> {
  const { group, id, stage, expected, confirm, retry } = claiming;
  await atomically(ctx, retry, (round) => {
    const present = groupIn(round, group).claims[id];
    const why = obstacleOf(present, { clone: round.me.clone, now: ctx.now(), expected });
    if (present && why && (why === "held" || !confirm)) throw refusal(claiming, present, why);
    const claim = renewed(present, { stage }, round.me, ctx.now());
    if (claim) editGroup(round, group, { claims: { [id]: claim } });
  });
  await noteStage(ctx, claiming, { stage });
}

/** Has `number` give ids to new WDs, knowing those that the team has given out, and reserves them. */
export async function reserveIds<Numbered extends { id: string }>(
  ctx: Context,
  group: string,
  retry: Action,
  number: (taken: string[]) => Numbered[],
): Promise<Numbered[]> {
  let numbered: Numbered[] = [];
  await atomically(ctx, retry, (round) => {
    numbered = number(groupIn(round, group).ids);
    editGroup(round, group, { ids: numbered.map(({ id }) => id) });
  });
  return numbered;
}
