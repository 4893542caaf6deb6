import type { NewEvent } from "@peaks/gates";
import { copyName, keepCopy, ledgerPath, reread, stamp } from "@peaks/requests";
import {
  attempt,
  caught,
  formatJson,
  orAbsent,
  PeaksError,
  parseData,
  parseJson,
  withLock,
} from "@peaks/runtime-fs";
import { newSession } from "@peaks/session";
import { parsed, type Round } from "../round.js";
import { MAX_FILE_BYTES, textsOf } from "../shared.js";
import { fileOf, type Local, ledgerTime, pack } from "./local.js";
import { hasNews, mergeParcels } from "./merge.js";
import { type Code, Parcel } from "./parcel.js";
import { isOver, lastMove, MAX_CLOSED, shelve, trimShelf, unpack, unshelve } from "./unpack.js";

/** A request of this clone, with the code that is to go along. */
export interface Offer extends Local {
  code?: Code;
}

/** Some earlier versions of requests' files, by their object ids. Git may have pruned any. */
export function earlierParcels(repo: Round["ctx"], ids: readonly string[]): Map<string, Parcel> {
  const files = ids.map((id) => ({ id, size: 100_000 }));
  const found = new Map<string, Parcel>();
  for (const [{ id }, text] of textsOf(repo, files)) {
    const parcel = orAbsent(() => parseJson(id, Parcel, text));
    if (parcel) found.set(id, parcel);
  }
  return found;
}

/** Merges a request of this clone with the remote's version, and gives the result. */
async function mergeLocal(
  { ctx, me, traded }: Round,
  { root, ref, code }: Offer,
  [theirs, base]: (Parcel | undefined)[],
): Promise<Parcel> {
  const there = { ...ctx, root };
  const parcel = await withLock(root, ledgerPath(ref), () => {
    const request = reread(there, ref);
    const known = Object.keys({ ...base?.documents, ...theirs?.documents });
    const ours = { ...pack(root, request, me.name, known), code };
    const { parcel: merged, hasDiverged, kept } = mergeParcels(ours, theirs, base);
    const paths = kept.map((path) => `${newSession(ref.session.id).dir}/${path}`);
    const news: NewEvent[] = hasDiverged ? [{ type: "diverged", kept: paths }] : [];
    if (code && code.change !== request.state.sent)
      news.push({ type: "sent", change: code.change });
    const note = stamp(ctx, merged.events, news);
    const signed = note.map((each) => ({ ...each, by: me.name }));
    const whole = { ...merged, events: [...merged.events, ...signed] };
    if (hasDiverged) traded.diverged.add(ref.id);
    if (hasNews({ ...merged, code }, ours)) traded.received.add(ref.id);
    else if (note.length === 0) return whole;
    unpack(there, ref, whole, { ledger: request.ledger, documents: ours.documents }, note);
    return whole;
  });
  if (traded.received.has(ref.id) && !ref.isCopy) await keepCopy(root, reread(there, ref));
  return parcel;
}

/** What the other clones would refuse is not sent. */
function refuseUnfit(parcel: Parcel): void {
  if (Buffer.byteLength(formatJson(parcel)) > MAX_FILE_BYTES)
    throw new PeaksError("FILE_TOO_LARGE", "It is over the limit of 20 MB.");
  parseData("It", Parcel, parcel);
}

/** A name that this file system will not have refuses only its own request. */
function tryToShelve({ ctx, home, refused }: Round, parcel: Parcel): boolean {
  const failure = attempt(() => shelve(ctx, home, parcel));
  if (!failure) return true;
  if (failure.code !== "WRITE_FAILED") throw failure;
  const name = fileOf({ id: parcel.id, session: { id: parcel.sessionId, dir: "" } });
  refused.set(name, `${name} cannot be stored here. ${failure.message.slice(0, 200)}`);
  return false;
}

/** Shelves the requests that only other clones have, and gives the remote's new versions of this one's. */
function receive(round: Round, offers: ReadonlyMap<string, Offer>): Map<string, Parcel> {
  const { home, shared, seen, refused, traded } = round;
  const fresh = [...shared.entries.values()].filter(
    ({ name, id }) => name.startsWith("request.") && seen.requests[name]?.id !== id,
  );
  const [ours, closed]: [Map<string, Parcel>, Parcel[]] = [new Map(), []];
  for (const [{ name, id }, parcel] of parsed(round, fresh, Parcel)) {
    const ref = { id: parcel.id, session: { id: parcel.sessionId, dir: "" } };
    if (fileOf(ref) !== name) refused.set(name, `${name} holds another request, ${parcel.id}.`);
    else if (offers.has(name)) ours.set(name, parcel);
    else {
      if (isOver(parcel)) {
        unshelve(home, copyName(ref));
        closed.push(parcel);
        closed.sort((a, b) => lastMove(b) - lastMove(a)).splice(MAX_CLOSED);
      } else if (!tryToShelve(round, parcel)) continue;
      seen.requests[name] = { id };
      traded.received.add(parcel.id);
    }
  }
  for (const parcel of closed) tryToShelve(round, parcel);
  if (closed.length > 0) trimShelf(home);
  return ours;
}

/**
 * Takes in the remote's requests, and adds this clone's news to the round's writes. Gives the times of
 * the closed requests' ledgers as they were sent, by file.
 */
export async function tradeRequests(
  round: Round,
  offers: ReadonlyMap<string, Offer>,
): Promise<Map<string, number | undefined>> {
  const { ctx, home, shared, seen, refused, writes, warnings, traded } = round;
  const fresh = receive(round, offers);
  const due = [...offers].filter(([name, offer]) => {
    const { id, closedAt } = seen.requests[name] ?? {};
    const isSettled =
      id === shared.entries.get(name)?.id && closedAt && closedAt === ledgerTime(offer);
    return !refused.has(name) && !isSettled && ledgerTime(offer) !== undefined;
  });
  const baseIds = due.flatMap(([name]) => seen.requests[name]?.id ?? []);
  const bases = earlierParcels(ctx, baseIds);
  const times = new Map<string, number | undefined>();
  for (const [name, offer] of due) {
    const [entry, base] = [shared.entries.get(name), bases.get(seen.requests[name]?.id ?? "")];
    const [theirs, time] = [entry && (fresh.get(name) ?? base), ledgerTime(offer)];
    try {
      const parcel = await mergeLocal(round, offer, [theirs, base]);
      unshelve(home, copyName(offer.ref));
      if (entry) seen.requests[name] = { id: entry.id };
      if (hasNews(parcel, theirs)) {
        refuseUnfit(parcel);
        writes.set(name, parcel);
        traded.sent.add(parcel.id);
      }
      times.set(name, isOver(parcel) ? time : undefined);
    } catch (error) {
      warnings.add(`${offer.ref.id} is left out: ${caught(error).message}`);
    }
  }
  return times;
}
