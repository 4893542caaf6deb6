// Features by their names. This reads no request, so a group that has none loads no code for one.
import { allRequests, lostRequests, type RequestRef, teamRequests } from "@peaks/requests";
import { fileInfo, listFolders, otherCheckouts } from "@peaks/runtime-fs";
import { once } from "@peaks/text";
import type { Feature, Features } from "./features.js";
import { parseFeatureSlug } from "./format/terms.js";
import type { Wd } from "./group.js";
import { type Place, peek } from "./place.js";

export type GroupName = Pick<Place, "root" | "slug">;
export type Listed = { root: string; ref: RequestRef; isLost?: boolean };

/** The requests of a group's WDs. Of several for one WD, the first counts. */
export function requestsOf({ root, slug }: GroupName): Listed[] {
  // A move that was cut short leaves a request in two checkouts. The worktree's is whole.
  const present = [...otherCheckouts(root), root].flatMap((root) =>
    allRequests(root).map((ref) => ({ root, ref })),
  );
  const refs = present.map(({ ref }) => ref);
  const teams = teamRequests(root, refs, { from: ["open"], prefix: `${slug}--` });
  return [
    ...present,
    ...lostRequests(root, refs).map((ref) => ({ root, ref, isLost: true })),
    ...teams.map((ref) => ({ root, ref })),
  ].filter(({ ref }) => parseFeatureSlug(ref.id)?.group === slug);
}

function kitFeature(root: string, dir: string): Feature {
  const cycles = new Set(peek(root, `${dir}/cycle-log.md`)?.match(/\*\*Cycle:\*\* *\d+/g)).size;
  return { root, open: false, lastActivity: fileInfo(root, `${dir}/status.md`)?.mtimeMs, cycles };
}

/** The features that these requests are, and the kit's for the other WDs. */
export function withKitFeatures(
  { root, slug }: GroupName,
  requests: readonly { name: string; read(): Feature }[] = [],
): Features {
  const folders = [...otherCheckouts(root), root].flatMap((checkout) =>
    listFolders(checkout, ".feature").map((name) => ({
      name,
      read: once(() => kitFeature(checkout, `.feature/${name}`)),
    })),
  );
  const readers = new Map<string, () => Feature>();
  for (const { name, read } of [...requests, ...folders]) {
    const named = parseFeatureSlug(name);
    if (named?.group === slug && !readers.has(named.id)) readers.set(named.id, read);
  }
  return { ids: [...readers.keys()], get: (id) => readers.get(id)?.() };
}

/** The WDs that cannot be started again until the user reopens their requests. */
export function stoppedWds(wds: readonly Wd[], features: Features): Wd[] {
  return wds.filter(({ id, status }) => status === "SPECIFIED" && features.get(id)?.stopped);
}
