import { count, nameSome } from "@peaks/text";
import type { ArchetypeScan, ListOptions } from "../archetype/scan.js";
import { archetypeOf, doubts } from "../archetype/scan.js";
import { findFrameworkUis } from "../archetype/ui.js";
import type { Library } from "../libraries/scan.js";
import { librariesOf } from "../libraries/scan.js";
import { Versions } from "../libraries/versions.js";
import { unique } from "../lists.js";
import type { Survey } from "../survey.js";
import { fewWarnings, productManifests } from "../survey.js";
import type { Conflict } from "./conflicts.js";
import { conflictsIn } from "./conflicts.js";
import type { Stack } from "./detect.js";
import { isMixedBuild, mergeStacks, unitStacks } from "./detect.js";
import type { Legacy } from "./legacy.js";
import { findLegacy } from "./legacy.js";

export interface ProjectScan extends ArchetypeScan, Stack {
  mixedBuild: boolean;
  conflicts: Conflict[];
  legacy: Legacy[];
}

/** A project's scan with no stack list cut, and the libraries of its product. */
export interface Profile {
  scan: ProjectScan;
  libraries: Library[];
  warnings: string[];
}

export function profileOf(survey: Survey, options: ListOptions = {}): Profile {
  const { root } = survey.ctx;
  const archetype = archetypeOf(survey, options);
  const manifests = productManifests(survey);
  const versions = new Versions(root, manifests);
  const libraries = librariesOf(manifests, versions);
  const apps = unique(findFrameworkUis(survey).map(({ unit }) => unit));
  const stacks = unitStacks(survey, apps);
  const { legacy, unread } = findLegacy(survey, apps, libraries);
  const skipped = `The counts leave out ${count(unread.length, "file")} that could not be read or passed 5 MB: ${nameSome(unread, 3)}.`;
  return {
    scan: {
      ...archetype,
      ...mergeStacks(survey, stacks, apps, versions),
      mixedBuild: isMixedBuild(stacks),
      conflicts: stacks.flatMap((stack) => conflictsIn(root, stack)),
      legacy,
    },
    libraries,
    warnings: [
      ...fewWarnings([...survey.broken, ...versions.warnings]),
      ...(unread.length > 0 ? [skipped] : []),
      ...doubts(archetype),
    ],
  };
}
