import type { Context, Report } from "@peaks/runtime-fs";
import { action, cut } from "@peaks/text";
import picomatch from "picomatch";
import { below, parentOf, upFrom } from "../files/paths.js";
import { compareText, type ListOptions, uniqueBy } from "../lists.js";
import { type Ecosystem, type Manifest, type Scope, scopes } from "../manifests/manifest.js";
import { readManifest } from "../manifests/read.js";
import { fewWarnings, productManifests, type Survey, surveyProject } from "../survey.js";
import { breakingChanges } from "./majors.js";
import { type ResolvedVersion, Versions } from "./versions.js";

export interface Library extends ResolvedVersion {
  name: string;
  scope: Scope;
  ecosystem: Ecosystem;
  /** Present when this major is known to trip up code written for another. */
  breakingChanges?: string;
}

export interface LibraryScan {
  libraries: Library[];
  totalCount: number;
  omitted: number;
}

const LIBRARIES_SHOWN = 50;

/** The docs sites, examples and tools that a workspace names as its members. */
function otherMembers(survey: Survey): Manifest[] {
  const versions = new Versions(survey.ctx.root, productManifests(survey));
  const isMemberOf = (head: string, folder: string): boolean =>
    versions.workspacesAt(head).some(({ packages }) => {
      const globs = packages.map((glob) => glob.replace(/\/$/, "")).filter(Boolean);
      const ignore = globs.filter((glob) => /^!./.test(glob)).map((glob) => glob.slice(1));
      const wanted = globs.filter((glob) => !glob.startsWith("!"));
      return picomatch.isMatch(below(head, folder), wanted, { ignore });
    });
  const isMember = (folder: string): boolean =>
    upFrom(parentOf(folder)).some((head) => isMemberOf(head, folder));
  return survey.otherManifests
    .filter((path) => isMember(parentOf(path)))
    .map((path) => readManifest(survey.ctx.root, path, survey.broken));
}

/** Each declared library once per version and scope: the flagged first, then by scope and name. */
export function librariesOf(manifests: readonly Manifest[], versions: Versions): Library[] {
  const libraries = manifests.flatMap((manifest) =>
    manifest.dependencies.map((dependency): Library => {
      const { name, scope } = dependency;
      const { ecosystem } = manifest;
      const resolved = versions.resolve(manifest, dependency);
      const isUsed = ecosystem === "npm" && scope !== "peerDependencies";
      const notes = isUsed ? breakingChanges(name, resolved.major) : undefined;
      return { name, ...resolved, scope, ecosystem, breakingChanges: notes };
    }),
  );
  const rank = (library: Library): number =>
    scopes.indexOf(library.scope) - (library.breakingChanges ? scopes.length : 0);
  return uniqueBy(libraries, (it) => `${it.ecosystem} ${it.name} ${it.version} ${it.scope}`).sort(
    (a, b) => rank(a) - rank(b) || compareText(a.name, b.name),
  );
}

/** The libraries that the project and its workspaces declare, with their versions resolved. */
export function scanLibraries(ctx: Context, { all }: ListOptions = {}): Report<LibraryScan> {
  const survey = surveyProject(ctx);
  const manifests = [...productManifests(survey), ...otherMembers(survey)];
  const versions = new Versions(ctx.root, manifests);
  const libraries = librariesOf(manifests, versions);
  const { items, omitted } = cut(libraries, all ? Infinity : LIBRARIES_SHOWN);
  return {
    data: { libraries: items, totalCount: libraries.length, omitted },
    warnings: fewWarnings([...survey.broken, ...versions.warnings]),
    nextActions: omitted > 0 ? [action("peaks scan libraries", "--all")] : [],
  };
}
