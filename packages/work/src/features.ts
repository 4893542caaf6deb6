import { attempt, fileInfo, listFolders, otherCheckouts, readText } from "@peaks/runtime-fs";
import { parseFeatureSlug } from "./format/ids.js";
import type { Place } from "./place.js";

/** Where a WD is being carried out: a request, or a feature folder of the kit. */
export interface Feature {
  /** The checkout that holds it. */
  root: string;
  /** Milliseconds since 1970, if known. */
  lastActivity?: number;
  cycles: number;
}

function kitFeature(root: string, dir: string): Feature {
  const log = attempt(() => readText(root, `${dir}/cycle-log.md`));
  const cycles = new Set(typeof log === "string" ? log.match(/(?<=\*\*Cycle:\*\* {0,9})\d+/g) : []);
  return { root, lastActivity: fileInfo(root, `${dir}/status.md`)?.mtimeMs, cycles: cycles.size };
}

/** How to read the feature of each of a group's WDs that has one, in any checkout, by WD id. */
export function findFeatures({ root, slug }: Place): Map<string, () => Feature> {
  const features = new Map<string, () => Feature>();
  const offer = (name: string, read: () => Feature): void => {
    const named = parseFeatureSlug(name);
    if (named?.group === slug) features.set(named.id, read);
  };
  const checkouts = [root, ...otherCheckouts(root)];
  for (const checkout of checkouts) {
    for (const name of listFolders(checkout, ".feature")) {
      offer(name, () => kitFeature(checkout, `.feature/${name}`));
    }
  }
  return features;
}
