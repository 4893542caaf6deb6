import * as v from "valibot";
import { SharedGroup } from "./claims/claim.js";
import { type Home, readNote, writeNote } from "./home.js";

const ObjectId = v.pipe(v.string(), v.regex(/^[\da-f]{40,64}$/));

/** What this clone has taken in from the remote. */
const Seen = v.object({
  remote: v.optional(v.string()),
  /**
   * By file, the version that this clone's request was last merged with. `closedAt` is the time of a
   * closed request's ledger then, which spares reading it again.
   */
  requests: v.record(v.string(), v.object({ id: ObjectId, closedAt: v.optional(v.number()) })),
  /** By slug. */
  groups: v.record(v.string(), v.object({ id: ObjectId, ...SharedGroup.entries })),
});
export type Seen = v.InferOutput<typeof Seen>;

export const blankSeen = (remote?: string): Seen => ({ remote, requests: {}, groups: {} });

export function readSeen(home: Home): Seen {
  return readNote(home, "seen", Seen) ?? blankSeen();
}

export function writeSeen(home: Home, seen: Seen): void {
  writeNote(home, "seen", seen);
}
