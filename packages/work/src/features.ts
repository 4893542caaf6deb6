import { isAbandoned, isStopped } from "@peaks/gates";
import {
  allRequests,
  hasEnded,
  lostRequests,
  type RequestRef,
  readRequest,
  teamRequests,
} from "@peaks/requests";
import { fileInfo, listFolders, orAbsent, otherCheckouts } from "@peaks/runtime-fs";
import { once } from "@peaks/text";
import { parseFeatureSlug } from "./format/terms.js";
import type { Wd } from "./group.js";
import { type Place, peek } from "./place.js";

/** Where a WD is being carried out: a request, or else a feature folder of the kit. */
export interface Feature {
  /** The checkout that holds it. */
  root: string;
  request?: RequestRef;
  /** Whether it is a request that has neither ended nor been abandoned. */
  open: boolean;
  /** Whether it ended at a block or at the repair cap, from where only the user can reopen it. */
  stopped?: boolean;
  /** Whether it has closed as passed, and whether a landing has given it back since. */
  hasPassed?: boolean;
  isReturned?: boolean;
  /** Milliseconds since 1970, if known. */
  lastActivity?: number;
  cycles: number;
}

/** A group's features by WD id. Each is read when it is first asked for. */
export interface Features {
  ids: string[];
  get(id: string): Feature | undefined;
}

function kitFeature(root: string, dir: string): Feature {
  const cycles = new Set(peek(root, `${dir}/cycle-log.md`)?.match(/\*\*Cycle:\*\* *\d+/g)).size;
  return { root, open: false, lastActivity: fileInfo(root, `${dir}/status.md`)?.mtimeMs, cycles };
}

function requestFeature(root: string, ref: RequestRef): Feature {
  const request = orAbsent(() => readRequest(root, ref));
  // The command that carries on with a damaged request names the damage.
  if (!request) return { root, request: ref, open: true, cycles: 0 };
  const ended = hasEnded(root, ref);
  return {
    root,
    request: ref,
    open: !ended && !isAbandoned(request.state),
    stopped: ended && isStopped(request),
    hasPassed: request.state.closed?.outcome === "passed",
    isReturned: request.state.returned !== undefined,
    lastActivity: request.state.updatedAt || undefined,
    cycles: request.state.cycles,
  };
}

/** Looks through every checkout for the features of a group's WDs. */
export function findFeatures({ root, slug }: Pick<Place, "root" | "slug">): Features {
  const readers = new Map<string, () => Feature>();
  const offer = (name: string, read: () => Feature): void => {
    const named = parseFeatureSlug(name);
    if (named?.group === slug && !readers.has(named.id)) readers.set(named.id, once(read));
  };
  // A move that was cut short leaves a request in two checkouts. The worktree's is whole.
  const checkouts = [...otherCheckouts(root), root];
  const present = checkouts.flatMap((checkout) => {
    const refs = allRequests(checkout);
    for (const ref of refs) offer(ref.id, () => requestFeature(checkout, ref));
    return refs;
  });
  // A request that went with its worktree counts only if it has passed. Any other is tried afresh.
  const isOurs = ({ id }: RequestRef): boolean => id.startsWith(`${slug}--`);
  for (const ref of lostRequests(root, present, ["closed"]).filter(isOurs)) {
    const feature = requestFeature(root, ref);
    if (feature.hasPassed) offer(ref.id, () => feature);
  }
  for (const ref of teamRequests(root, present, { from: ["open"], prefix: `${slug}--` }))
    offer(ref.id, () => requestFeature(root, ref));
  for (const checkout of checkouts) {
    for (const name of listFolders(checkout, ".feature")) {
      offer(name, () => kitFeature(checkout, `.feature/${name}`));
    }
  }
  return { ids: [...readers.keys()], get: (id) => readers.get(id)?.() };
}

/** The WDs that cannot be started again until the user reopens their requests. */
export function stoppedWds(wds: readonly Wd[], features: Features): Wd[] {
  return wds.filter(({ id, status }) => status === "SPECIFIED" && features.get(id)?.stopped);
}
