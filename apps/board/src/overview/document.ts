import { lstatSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { soundsBad } from "@peaks/checks";
import { type Found, searchMemories, showMemory } from "@peaks/memory";
import {
  type Context,
  commonGitFolder,
  exists,
  findWorkTree,
  layout,
  orAbsent,
  PeaksError,
  relativePath,
  requireText,
  resolveInside,
  rootMarkers,
} from "@peaks/runtime-fs";
import { parseLines, splitFrontmatter } from "@peaks/text";
import { checkoutRoots } from "./checkout.js";

/** The folders whose files may be shown. */
export const workflowFolders: readonly string[] = [...rootMarkers, "openspec"];

/** Caches, counters and browser profiles lie in a workflow folder, but are no part of the work. */
export function isPrivate(path: string): boolean {
  return /^\.peaks\/_runtime\/(cache|code|tool-calls|playwright-[^/]+)(\/|$)/i.test(path);
}

export interface ShownDocument {
  path: string;
  /** Without frontmatter or HTML comments. */
  text: string;
  /** In a log, the index of the line to open it at. */
  failureAt?: number;
}

/** A file's path from a folder, with its links followed, if it lies inside. */
function pathInside(folder: string | undefined, file: string): string {
  const real = folder && orAbsent(() => resolveInside(folder, file));
  return real ? relativePath(folder, real) : "";
}

/** Whether a file is a document or a log in a checkout's workflow folder, or in a safety copy. */
function isShown(root: string, file: string): boolean {
  const isWorkflow = (path: string): boolean =>
    workflowFolders.some((folder) => path.startsWith(`${folder}/`)) &&
    !isPrivate(path) &&
    /\.(md|log)$/i.test(path);
  const copied = pathInside(commonGitFolder(findWorkTree(root) ?? root), file);
  return (
    /^peaks\/.*\.md$/.test(copied) ||
    checkoutRoots(root).some((checkout) => isWorkflow(pathInside(checkout, file)))
  );
}

/** Where a log lists its failed tests, else its first line that tells of a failure. */
function failureIn(log: string): number | undefined {
  const lines = log.split("\n");
  const listed = lines.findIndex((line) => /^\d+ failed tests?:$/.test(line));
  return [listed, lines.findIndex(soundsBad)].find((index) => index >= 0);
}

/** A workflow document or a check's log. Any other path is `OUTSIDE_WORKFLOW`. */
export function readDocument({ root }: Context, path: string): ShownDocument {
  if (!isShown(root, resolve(root, path)))
    throw new PeaksError("OUTSIDE_WORKFLOW", `${path} is not a document in a workflow folder.`);
  const text = requireText(root, path);
  if (/\.log$/i.test(path)) return { path, text, failureAt: failureIn(text) };
  const lines = parseLines(splitFrontmatter(text).body);
  return { path, text: lines.map((line) => (line.fenced ? line.raw : line.text)).join("\n") };
}

/** A memory note, by name. */
export function readNote(
  ctx: Context,
  name: string,
): ShownDocument & { title: string; kind: string } {
  const { path, title, kind } = showMemory(ctx, name).data;
  return { ...readDocument(ctx, path), title, kind };
}

function hasLinkedNotes(checkout: string): boolean {
  if (!exists(checkout, layout.memory)) return false;
  const folder = join(checkout, layout.memory);
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return [lstatSync(folder), ...entries].some((entry) => entry.isSymbolicLink());
}

/** `memory search`, without the notes that are links to files outside the workflow folders. */
export function searchNotes(ctx: Context, query: string, all = false): Found {
  const found = searchMemories(ctx, query, { budget: all ? Infinity : undefined }).data;
  // Finding a result's file reads every note again, so it is done only where a link exists.
  if (!checkoutRoots(ctx.root).some(hasLinkedNotes)) return found;
  const results = found.results.filter(({ name }) => orAbsent(() => readNote(ctx, name)));
  return { ...found, results, total: results.length + found.omitted };
}
