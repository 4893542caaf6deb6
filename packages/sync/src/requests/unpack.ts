import { isAbandoned, type LedgerEvent, mergeLedgers, stateOf } from "@peaks/gates";
import {
  copyName,
  newestFirst,
  type RequestRef,
  sessionDocuments,
  shelves,
  teamShelf,
  writeLedger,
} from "@peaks/requests";
import {
  type Context,
  exists,
  FORMAT_VERSION,
  formatJson,
  listFolders,
  move,
  remove,
  writeText,
} from "@peaks/runtime-fs";
import { checkpointFolder } from "@peaks/session";
import type { Home } from "../home.js";
import type { Parcel } from "./parcel.js";

export const MAX_CLOSED = 200;

/** What this clone has of a request before a parcel is unpacked onto it. */
interface Present {
  ledger: readonly LedgerEvent[];
  documents: Parcel["documents"];
}

/** Writes what a parcel adds to a request, of which the `own` events were made here. The caller holds the request's lock. */
export function unpack(
  { root, now }: Pick<Context, "root" | "now">,
  ref: RequestRef,
  { events, documents, checkpoint }: Parcel,
  present: Present,
  own: readonly LedgerEvent[] = [],
): void {
  const { session } = ref;
  const sync = present.ledger.length > 0;
  for (const [path, { text, at }] of Object.entries(documents)) {
    const own = present.documents[path];
    if (own?.text !== text && !(own && sessionDocuments.includes(path)))
      writeText(root, `${session.dir}/${path}`, text, { mtime: at, sync });
  }
  for (const path of Object.keys(present.documents).filter((each) => !documents[each]))
    move(root, `${session.dir}/${path}`, `${session.dir}/${path}.set-aside-${now().getTime()}`);
  const saved = `${checkpointFolder(session)}/${checkpoint?.name}`;
  if (checkpoint && !exists(root, saved))
    writeText(root, saved, formatJson({ version: FORMAT_VERSION, ...checkpoint.content }), {
      sync,
    });
  // An event that this clone did not record says so, whatever the sender has put there.
  const foreign = events.map((event) => ({ ...event, by: event.by ?? "someone" }));
  const ledger = mergeLedgers(foreign, present.ledger, own);
  if (ledger.length > present.ledger.length) writeLedger(root, ref, ledger, { sync });
}

export const lastMove = ({ events }: Parcel): number => Date.parse(events.at(-1)?.at ?? "") || 1;

export function isOver({ events }: Parcel): boolean {
  const state = stateOf(events);
  return !!state.closed || isAbandoned(state);
}

/** Takes a request off the team's shelves. */
export function unshelve({ git, folder }: Home, name: string): void {
  for (const shelf of shelves) {
    const path = `${teamShelf(folder, shelf)}/${name}`;
    if (exists(git, path)) remove(git, path);
  }
}

/** Lays another clone's request where `resume` finds it. It is made aside, so that it appears whole. */
export function shelve({ now }: Context, home: Home, parcel: Parcel): void {
  const [{ git, folder }, { id, sessionId, checkpoint }] = [home, parcel];
  const draft = `${folder}/team/draft`;
  const ref = { id, session: { id: sessionId, dir: `${draft}/session` }, paths: {} };
  const put = (path: string, data: object): void =>
    writeText(git, `${draft}/${path}`, formatJson({ version: FORMAT_VERSION, ...data }), {
      sync: false,
      mtime: lastMove(parcel),
    });
  remove(git, draft);
  unpack({ root: git, now }, ref, parcel, { ledger: [], documents: {} });
  const isPaused = checkpoint?.content.reason === "user-pause";
  put("session/session.json", {
    sessionId,
    pause: isPaused ? { checkpoint: checkpoint.name, at: checkpoint.content.createdAt } : undefined,
  });
  put("copy.json", { id, sessionId });
  unshelve(home, copyName(ref));
  move(git, draft, `${teamShelf(folder, isOver(parcel) ? "closed" : "open")}/${copyName(ref)}`);
}

/** Keeps only the latest of the team's closed requests. */
export function trimShelf({ git, folder }: Home): void {
  const shelf = `${git}/${teamShelf(folder, "closed")}`;
  const copies = listFolders(shelf, ".").map((name) => `${shelf}/${name}`);
  for (const copy of newestFirst(copies).slice(MAX_CLOSED)) remove(git, copy);
}
