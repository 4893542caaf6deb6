import { attempt, fileInfo, formatJson, readText, writeText } from "@peaks/runtime-fs";
import type { Status } from "./format/lifecycle.js";
import { timestamp } from "./format/lifecycle.js";
import { CACHE, saveHeaders } from "./headers.js";
import type { Group } from "./read.js";
import type { Summary } from "./readiness.js";
import { describeBlocker, summarize } from "./readiness.js";

/** What `_readiness.json` tells the kit. peaks always computes this anew. */
export interface Readiness {
  group: string;
  summary: Summary;
  external_blocker: string | null;
  wds: {
    id: string;
    title: string;
    status: Status;
    deps_count: number;
    blockers: string[];
    unblocks: string[];
  }[];
}

export function readinessOf({ slug, wds, externalBlockers }: Group): Readiness {
  return {
    group: slug,
    summary: summarize(wds),
    external_blocker: externalBlockers.map(describeBlocker).join("; ") || null,
    wds: wds.map(({ id, title, status, depsCount, blockers, unblocks }) => ({
      id,
      title,
      status,
      deps_count: depsCount,
      blockers: blockers.map(describeBlocker),
      unblocks,
    })),
  };
}

/** Saves the group's parsed frontmatter, and gives the text of its `_readiness.json`. */
function cacheText(group: Group, now: Date): string {
  const readiness = { schema_version: 1, generated_at: timestamp(now), ...readinessOf(group) };
  return formatJson({ ...readiness, peaks_headers: saveHeaders(group, group.headers) });
}

export function writeCache(group: Group, now: Date): void {
  writeText(group.root, `${group.dir}/${CACHE}`, cacheText(group, now));
}

/** The kit's test for a stale cache: a source is newer, or from the same second. */
function looksStale({ root, dir, wds }: Group): boolean {
  const second = (file: string): number => Math.floor((fileInfo(root, file)?.mtimeMs ?? 0) / 1000);
  const written = second(`${dir}/${CACHE}`);
  return [`${dir}/work.md`, ...wds.map(({ path }) => path)].some((file) => second(file) >= written);
}

/** Rewrites the cache if it is wrong, or looks so to the kit. Tells whether the kit's part was stale. */
export function refreshCache(group: Group, now: Date): boolean {
  const [path, fresh] = [`${group.dir}/${CACHE}`, cacheText(group, now)];
  const content = (text: string): string => text.slice(text.indexOf('"group"'));
  const forKit = (text: string): string => content(text).replace(/,\n {2}"peaks_headers".*/, "");
  const saved = String(attempt(() => readText(group.root, path)));
  const isSame = content(saved) === content(fresh);
  const isStale = (!isSame && forKit(saved) !== forKit(fresh)) || looksStale(group);
  if (isSame && !isStale) return false;
  // A read-only folder can still be resumed.
  return attempt(() => writeText(group.root, path, fresh)) === undefined && isStale;
}
