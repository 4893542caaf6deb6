import type { Evidence } from "@peaks/gates";
import { type EvidenceSpec, evidencePath, handoffSpec, whyMissing } from "@peaks/gates/documents";
import { fileInfo, readText } from "@peaks/runtime-fs";
import { headings, type Line, parseLines } from "@peaks/text";
import { outlineOf, readDocuments } from "./documents.js";
import { type RequestRef, requestIds, requestsIn } from "./list.js";

/** Marks a generated handoff, which counts whatever users' text it quotes. */
export const GENERATED_MARK = "<!-- Written by peaks when the request closed. -->";

const genericWords =
  /^(code|reviews?|security|perf|performance|baseline|audit|plan|tech|doc|bug|analysis|tests?|cases|report|findings|handoff|qa|rd|for|of|karpathy)$/i;

/** The words of a document's first heading that could be a request id. */
function headingWords(lines: readonly Line[]): string[] {
  const words = headings(lines)[0]?.title.split(/[\s:：,，()（）[\]`*"'—–/]+/) ?? [];
  return words.map((word) => word.replace(/\.+$/, "")).filter(Boolean);
}

/**
 * The request that a document's first heading names. A file under a request's own name is taken
 * for another's only if that id is all that the heading adds to its title, as in a copy.
 */
export function namedRequest(
  root: string,
  ref: RequestRef,
  lines: readonly Line[],
  own: boolean,
): string | undefined {
  const words = headingWords(lines);
  const candidates = words.filter((word, index) => !genericWords.test(word) || (!own && index > 1));
  if ((own ? words : candidates).includes(ref.id)) return ref.id;
  const isTitleAndId = candidates.length === 1 && words.length > 1;
  if (candidates.length === 0 || (own && !isTitleAndId)) return undefined;
  const ids = ref.projectIds?.() ?? requestIds(root);
  return candidates.findLast((word) => ids.has(word));
}

function oldestNeeding(root: string, ref: RequestRef, spec: EvidenceSpec): string | undefined {
  const siblings = requestsIn(root, ref.session);
  if (siblings.length <= 1) return ref.id;
  return siblings
    .map((sibling) => ({ id: sibling.id, ...outlineOf(readDocuments(root, sibling).documents) }))
    .filter(({ type }) => spec.types.includes(type) || spec.optionalFor?.includes(type))
    .sort((a, b) => a.createdAt - b.createdAt || (a.id < b.id ? -1 : 1))[0]?.id;
}

export function writtenAt(root: string, path: string): number {
  return fileInfo(root, path)?.mtimeMs ?? 0;
}

type Found = Pick<Evidence, "path" | "lines" | "missing" | "writtenAt">;

/** The first of a piece of evidence's files that belongs to this request and is not missing. */
export function findEvidence(root: string, ref: RequestRef, spec: EvidenceSpec): Found {
  const ownPath = `${ref.session.dir}/${evidencePath(spec, ref.id)}`;
  let missing = "does not exist";
  for (const path of [ownPath, ...spec.shared.map((name) => `${ref.session.dir}/${name}`)]) {
    const own = path === ownPath;
    const text = readText(root, path);
    if (text === undefined) continue;
    if (own && spec === handoffSpec && text.includes(GENERATED_MARK))
      return { path, lines: [], writtenAt: 0 };
    const lines = parseLines(text);
    let reason = whyMissing(lines);
    if (!reason) {
      const owner =
        namedRequest(root, ref, lines, own) ?? (own ? ref.id : oldestNeeding(root, ref, spec));
      if (owner === ref.id) return { path, lines, writtenAt: writtenAt(root, path) };
      reason = `is about ${owner}, by its heading`;
    }
    if (own) missing = reason;
  }
  return { path: ownPath, lines: [], writtenAt: 0, missing };
}

/** The path of a request's handoff, if it has one. */
export function findHandoff(root: string, ref: RequestRef): string | undefined {
  const { path, missing } = findEvidence(root, ref, handoffSpec);
  return missing ? undefined : path;
}
