import type { Context } from "@peaks/runtime-fs";
import { attempt, editText, fileInfo, formatJson, readText, writeText } from "@peaks/runtime-fs";
import { appendLines, lineEnding, parseLines } from "@peaks/text";
import { dependencyKey } from "./format/definition.js";
import { timestamp, wdIdOf } from "./format/terms.js";
import type { Group, Wd, WdCounts } from "./group.js";
import { describeBlocker, summarize } from "./group.js";
import { ensureFile, type Place, peek } from "./place.js";
import { READINESS_FILE, readGroup, saveHeaders } from "./read.js";
import { ensureGitSettings } from "./shared-files.js";

export const manifestPath = ({ dir }: Place): string => `${dir}/manifest.md`;

function table(wds: readonly Wd[]): string[] {
  const cell = (text: string): string =>
    text.replace(/\s+/g, " ").replaceAll("|", "\\|").replaceAll("<!--", "<! --") || "—";
  const rows = wds.map(({ id, title, status, domains, depsCount, produces }) => {
    const products = produces.map(dependencyKey).join(",");
    const cells = [id, title, status, domains.join(","), `${depsCount}`, products];
    return `| ${cells.map(cell).join(" | ")} |`;
  });
  return [
    "| WD | Title | Status | Domains | Deps | Produces |",
    "|----|-------|--------|---------|------|----------|",
    ...rows,
  ];
}

export function ensureManifest(place: Place): void {
  ensureFile(place.root, manifestPath(place), `# Work group ${place.slug}\n`);
}

/** A manifest with its table replaced, or added. The prose around it stays as it is. */
export function withTable(manifest: string, wds: readonly Wd[]): string {
  const lines = parseLines(manifest);
  const first = lines.findIndex(({ text }) => /^\| *WD *\|/i.test(text));
  if (first < 0) return appendLines(manifest, ["", ...table(wds)]);
  const after = lines.findIndex(({ raw }, at) => at > first && !raw.startsWith("|"));
  const pieces = manifest.split(/(?<=\n|\r(?!\n))/);
  const end = lineEnding(manifest);
  const bom = first === 0 && manifest.startsWith("\uFEFF") ? "\uFEFF" : "";
  const rest = after < 0 ? [] : pieces.slice(after);
  return [bom, ...pieces.slice(0, first), table(wds).join(end), end, ...rest].join("");
}

/** The id in each row of a group's manifest. */
export function manifestIds(place: Place): string[] {
  const ids = parseLines(readText(place.root, manifestPath(place)) ?? "").flatMap(
    ({ text }) => wdIdOf(/^\| *(WD-\d+[a-z]?)/i.exec(text)?.[1] ?? "") ?? [],
  );
  return [...new Set(ids)];
}

/** What `_readiness.json` tells the kit. peaks always computes this anew. */
export interface Readiness {
  group: string;
  summary: WdCounts;
  external_blocker: string | null;
  wds: (Pick<Wd, "id" | "title" | "status" | "unblocks"> & {
    deps_count: number;
    blockers: string[];
  })[];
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

/** The kit's test for a stale cache: a source is newer, or from the same second. */
function looksStale({ root, dir, wds }: Group): boolean {
  const second = (file: string): number => Math.floor((fileInfo(root, file)?.mtimeMs ?? 0) / 1000);
  const written = second(`${dir}/${READINESS_FILE}`);
  return [`${dir}/work.md`, ...wds.map(({ path }) => path)].some((file) => second(file) >= written);
}

/**
 * Rewrites the cache if it is out of date, or if the kit would take it to be. Tells whether it was
 * stale for the kit, which does not read `peaks_headers`.
 */
export function refreshCache(group: Group, now: Date): boolean {
  const [path, fresh] = [`${group.dir}/${READINESS_FILE}`, cacheText(group, now)];
  const content = (text: string): string => text.slice(text.indexOf('"group"'));
  const forKit = (text: string): string => content(text).replace(/,\n {2}"peaks_headers".*/, "");
  const saved = peek(group.root, path) ?? "";
  const isSame = content(saved) === content(fresh);
  const isStale = !saved || (!isSame && forKit(saved) !== forKit(fresh)) || looksStale(group);
  if (isSame && !isStale) return false;
  // A read-only folder can still be resumed.
  return attempt(() => writeText(group.root, path, fresh)) === undefined && isStale;
}

/** Rewrites a group's derived files: the cache and the manifest's table. The caller holds the lock. */
export async function resolveLocked(ctx: Context, place: Place): Promise<Group> {
  const group = await readGroup(place);
  ensureGitSettings(place);
  editText(place.root, manifestPath(place), (text) =>
    text === undefined ? undefined : withTable(text, group.wds),
  );
  writeText(place.root, `${place.dir}/${READINESS_FILE}`, cacheText(group, ctx.now()));
  return group;
}
