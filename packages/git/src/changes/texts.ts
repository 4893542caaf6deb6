import {
  attempt,
  layout,
  listFiles,
  PeaksError,
  readText,
  remove,
  standardsLayout,
  writeText,
} from "@peaks/runtime-fs";
import { redact, withoutBlock } from "@peaks/text";
import type { Repo } from "../run.js";
import { askGit, committedText } from "../run.js";
import type { Snapshot } from "../snapshot.js";

/** Copies of uncommitted files, each named after its content id. */
const KEPT = `${layout.runtime}/base-texts`;

export function isPackageJson(path: string): boolean {
  return path === "package.json" || path.endsWith("/package.json");
}

export function pointsToStandards(path: string): boolean {
  return standardsLayout.pointers.some((pointer) => pointer === path);
}

function tryText(root: string, path: string): string | undefined {
  const text = attempt(() => readText(root, path));
  return typeof text === "string" ? text : undefined;
}

/**
 * Some rules ask what a file said when a request began. Git cannot tell that of an uncommitted
 * file, so a copy is kept of those that the rules ask about. Whenever one is added, those that
 * none of the other `bases` needs are removed.
 */
export function keepTexts(root: string, { files }: Snapshot, bases: () => Snapshot[]): void {
  const kept = listFiles(root, KEPT);
  const texts = Object.entries(files).flatMap(([path, { id }]) => {
    const text = id && (isPackageJson(path) || pointsToStandards(path)) && tryText(root, path);
    return text && !kept.includes(id) ? { id, text } : [];
  });
  for (const { id, text } of texts) writeText(root, `${KEPT}/${id}`, redact(text));
  if (texts.length === 0 || kept.length === 0) return;
  // A proof that cannot be read may be mended, and need any of them then.
  const others = attempt(bases);
  if (others instanceof PeaksError) return;
  const all = [files, ...others.map((base) => base.files)].flatMap((each) => Object.values(each));
  const needed = new Set(all.map(({ id }) => id));
  for (const id of kept.filter((id) => !needed.has(id))) remove(root, `${KEPT}/${id}`);
}

/** A file's text in a snapshot, if it was there and can still be had. `now` is the working tree. */
export function textAt(
  repo: Repo,
  snapshot: Snapshot,
  path: string,
  now: Snapshot,
): string | undefined {
  const id = snapshot.files[path]?.id;
  if (id === null) return undefined;
  if (id === undefined) {
    const { commit } = snapshot;
    return commit ? committedText(repo, commit, path) : undefined;
  }
  if (now.files[path]?.id === id) return tryText(repo.root, path);
  return tryText(repo.root, `${KEPT}/${id}`) ?? askGit(repo, ["cat-file", "blob", id]);
}

/** Whether two texts of an instructions file differ in nothing but the block that peaks owns. */
export function differOnlyInStandards(before: string, after: string): boolean {
  const { marker } = standardsLayout;
  const own = (text: string): string => redact(withoutBlock(text.replaceAll("\r\n", "\n"), marker));
  return `${before}${after}`.includes(marker) && own(before) === own(after);
}
