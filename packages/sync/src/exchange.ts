import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { git } from "@peaks/git";
import { filesOf, hasEnded, ledgerPath, readRequest, shelves } from "@peaks/requests";
import { type Context, orAbsent, PeaksError, withLock } from "@peaks/runtime-fs";
import { checkpointFolder } from "@peaks/session";
import { LEASE_MS } from "./claims/claim.js";
import { readGroups, rememberGroups, tellStages } from "./claims/groups.js";
import { changeHeld, type HeldItem, readHeld } from "./claims/held.js";
import { isUnderWay } from "./claims/stages.js";
import { type Home, homeOf, notePath } from "./home.js";
import { identityOf } from "./identity.js";
import { noteQuiet } from "./quiet.js";
import { chooseRemote } from "./remote.js";
import { gatherOffers, type LeftOut } from "./requests/offers.js";
import { type Offer, tradeRequests } from "./requests/trade.js";
import type { Round, Traded } from "./round.js";
import { blankSeen, readSeen, writeSeen } from "./seen.js";
import { fetchShared, pushShared, type Shared, withWrites } from "./shared.js";

export interface ExchangeOptions {
  remote?: string;
  code?: boolean;
  /** Files to take off the remote. */
  drop?: readonly string[];
  /** A change that has to be made on the remote as it stands. It is called again for each try, and may refuse. */
  edit?(round: Round): void;
}

export interface Exchanged extends Traded, Pick<Round, "refused" | "warnings"> {
  remote: string;
  codeFiles: string[];
  leftOut: LeftOut[];
}

const MAX_TRIES = 60;

/** Refuses whatever is no plain file under a plain name. Other files, as of a later peaks, are left alone. */
function refuseStrangers({ ctx, shared, refused }: Round): void {
  for (const { name, kind, id } of shared.entries.values()) {
    if (kind === "100644 blob" && /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]*$/u.test(name)) continue;
    const inside = kind.endsWith("tree")
      ? git(ctx, ["ls-tree", "--full-tree", "-r", "-z", "--name-only", id])
      : "";
    const path = inside ? `${name}/${inside.split("\0")[0]}` : name;
    refused.set(name, `${JSON.stringify(path.slice(0, 200))} is no path that peaks shares.`);
  }
}

/** The files and folders in which any news of these requests would show. */
function watchedBy(home: Home, offers: Iterable<Offer>): string[] {
  const own = [...offers].flatMap(({ root, ref }) => {
    const request = !hasEnded(root, ref) && orAbsent(() => readRequest(root, ref));
    const open = request ? [...filesOf(root, request), checkpointFolder(ref.session)] : [];
    // The session's own file changes with every hook, and does not travel.
    return [ledgerPath(ref), ...open]
      .filter((path) => !path.endsWith("/session.json"))
      .map((path) => resolve(root, path));
  });
  const lists = [...shelves.map((shelf) => `${home.folder}/${shelf}`), notePath(home, "held")];
  return [...new Set([...lists.map((path) => resolve(home.git, path)), ...own])];
}

/** Marks these stages as told, and forgets those that need no lease or that another clone has. */
function settleHeld(
  home: Home,
  told: readonly HeldItem[],
  lost: readonly HeldItem[],
): Promise<void> {
  const isAmong = (items: readonly HeldItem[], item: HeldItem): boolean =>
    items.some((each) => JSON.stringify(each) === JSON.stringify(item));
  return changeHeld(home, (held) =>
    held.flatMap((item) => {
      if (!isAmong(told, item)) return item;
      return isAmong(lost, item) || !isUnderWay(item.stage) ? [] : { ...item, isTold: true };
    }),
  );
}

/** Fetches again after a push has failed, unless the remote has refused that for another reason than a race. */
async function afterLosing(
  ctx: Context,
  { remote, ref, commit }: Shared,
  refusal: PeaksError,
  tries: number,
): Promise<Shared> {
  await sleep(Math.random() * Math.min(1000, 50 * 2 ** tries));
  const shared = fetchShared(ctx, remote, ref);
  const isRace = shared.commit !== commit || (tries < 3 && /lock/.test(refusal.message));
  if (isRace && tries < MAX_TRIES) return shared;
  throw new PeaksError(
    "REMOTE_REFUSED",
    `The push to ${ref} on ${remote} was refused. ${refusal.message}`,
  );
}

/** A clone's syncs take turns, and each may be waiting for a slow remote. */
const WAIT_FOR_TURN_MS = 600_000;

/** Takes in what a round has fetched, and adds this clone's news to its writes. */
async function merge(round: Round, offers: Map<string, Offer>, edit: ExchangeOptions["edit"]) {
  const held = readHeld(round.home);
  try {
    refuseStrangers(round);
    readGroups(round);
    const lost = tellStages(round, held);
    edit?.(round);
    return { held, lost, closedTimes: await tradeRequests(round, offers) };
  } finally {
    writeSeen(round.home, round.seen);
  }
}

async function exchangeInTurn(
  ctx: Context,
  home: Home,
  options: ExchangeOptions,
): Promise<Exchanged> {
  const earlier = readSeen(home);
  const remote = chooseRemote(ctx, options.remote, earlier.remote);
  const seen = remote === earlier.remote ? earlier : blankSeen(remote);
  const warnings = new Set<string>();
  const traded: Traded = { sent: new Set(), received: new Set(), diverged: new Set() };
  const lasting = { ctx, home, me: identityOf(ctx, home), seen, warnings, traded };
  let shared = fetchShared(ctx, remote, home.ref);
  noteQuiet(home);
  const { offers, leftOut } = await gatherOffers(ctx, home, !!options.code, warnings);
  const codeFiles = [...offers.values()]
    .flatMap(({ code }) => code?.files ?? [])
    .map(({ path }) => path);
  const since = Date.now();
  for (let tries = 1; ; tries++) {
    const dropped = options.drop?.filter((name) => shared.entries.delete(name)) ?? [];
    const writes: Round["writes"] = new Map(dropped.map((name) => [name, null]));
    const round: Round = { ...lasting, shared, writes, edited: new Map(), refused: new Map() };
    const { held, lost, closedTimes } = await merge(round, offers, options.edit);
    if (writes.size > 0) {
      round.shared = withWrites(ctx, shared, writes, round.me);
      const refusal = pushShared(ctx, round.shared, codeFiles.length > 0);
      if (refusal) {
        shared = await afterLosing(ctx, shared, refusal, tries);
        continue;
      }
    }
    const { commit, entries } = round.shared;
    rememberGroups(round);
    for (const [name, closedAt] of closedTimes)
      seen.requests[name] = { id: entries.get(name)?.id ?? "", closedAt };
    writeSeen(home, seen);
    await settleHeld(home, held, lost);
    const until = ctx.now().getTime() + LEASE_MS / 4;
    if (round.refused.size + warnings.size === 0)
      noteQuiet(home, { remote, commit, since, until, watched: watchedBy(home, offers.values()) });
    return { ...traded, codeFiles, remote, leftOut, warnings, refused: round.refused };
  }
}

/** Fetches, merges and pushes, again and again until no other clone has come between. */
export function exchange(ctx: Context, options: ExchangeOptions = {}): Promise<Exchanged> {
  const home = homeOf(ctx);
  const inTurn = () => exchangeInTurn(ctx, home, options);
  return withLock(home.git, notePath(home, "seen"), inTurn, Date.now() + WAIT_FOR_TURN_MS);
}
