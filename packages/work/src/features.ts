import { isAbandoned, isStopped } from "@peaks/gates";
import { hasEnded, type RequestRef, readRequest } from "@peaks/requests";
import { orAbsent } from "@peaks/runtime-fs";
import { once } from "@peaks/text";
import { type GroupName, type Listed, requestsOf, withKitFeatures } from "./feature-list.js";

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
export function findFeatures(group: GroupName, requests: Listed[] = requestsOf(group)): Features {
  const readers = requests.flatMap(({ root, ref, isLost }) => {
    const read = once(() => requestFeature(root, ref));
    // One that is only in the safety copy, and ended without passing, is tried afresh.
    return isLost && !read().open && !read().hasPassed ? [] : { name: ref.id, read };
  });
  return withKitFeatures(group, readers);
}
