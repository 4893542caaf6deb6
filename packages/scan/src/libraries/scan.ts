import type { Context, Report } from "@peaks/runtime-fs";
import { action, cut, sortBy, uniqueBy } from "@peaks/text";
import { parentOf } from "../files/paths.js";
import type { ListOptions } from "../lists.js";
import { type Ecosystem, type Manifest, type Scope, scopes } from "../manifests/manifest.js";
import { readManifest } from "../manifests/read.js";
import { checkedProjects } from "../projects/find.js";
import { fewWarnings, productManifests, surveyProject } from "../survey.js";
import { breakingChanges } from "./majors.js";
import { type Resolve, type ResolvedVersion, versionResolver } from "./versions.js";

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

export function librariesOf(manifests: readonly Manifest[], resolve: Resolve): Library[] {
  const libraries = manifests.flatMap((manifest) =>
    manifest.dependencies.map((dependency): Library => {
      const { name, scope } = dependency;
      const { ecosystem } = manifest;
      const resolved = resolve(manifest, dependency);
      const isUsed = ecosystem === "npm" && scope !== "peerDependencies";
      const notes = isUsed ? breakingChanges(name, resolved.major) : undefined;
      return { name, ...resolved, scope, ecosystem, breakingChanges: notes };
    }),
  );
  return mergeLibraries(libraries);
}

/** Each library once per version and scope: the flagged first, then by scope and name. */
export function mergeLibraries(libraries: readonly Library[]): Library[] {
  return sortBy(
    uniqueBy(libraries, (it) => `${it.ecosystem} ${it.name} ${it.version} ${it.scope}`),
    (it) => !it.breakingChanges,
    (it) => scopes.indexOf(it.scope),
    (it) => it.name,
  );
}

/** The libraries that the project and its workspaces declare, with their versions resolved. */
export async function scanLibraries(
  ctx: Context,
  { all }: ListOptions = {},
): Promise<Report<LibraryScan>> {
  const survey = surveyProject(ctx);
  const projects = await checkedProjects(survey);
  // A workspace may name docs sites, examples and tools as its members.
  const others = survey.otherManifests
    .filter((path) => projects.get(parentOf(path))?.workspace)
    .map((path) => readManifest(ctx.root, path, survey.warnings));
  const manifests = [...productManifests(survey), ...others];
  const resolve = await versionResolver(ctx.root, manifests, survey.warnings);
  const libraries = librariesOf(manifests, resolve);
  const { items, omitted } = cut(libraries, all ? Infinity : LIBRARIES_SHOWN);
  return {
    data: { libraries: items, totalCount: libraries.length, omitted },
    warnings: fewWarnings(survey.warnings),
    nextActions: omitted > 0 ? [action("peaks scan libraries", "--all")] : [],
  };
}
