import { lstatSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Found, searchMemories, showMemory } from "@peaks/memory";
import {
  type Context,
  exists,
  layout,
  orWarn,
  otherCheckouts,
  PeaksError,
  readText,
  relativePath,
  resolveInside,
  rootMarkers,
} from "@peaks/runtime-fs";
import { splitFrontmatter } from "@peaks/text";

/** The folders whose files may be shown. */
export const workflowFolders: readonly string[] = [...rootMarkers, "openspec"];

/** Caches, counters and browser profiles lie in a workflow folder, but are no part of the work. */
export function isPrivate(path: string): boolean {
  return /^\.peaks\/_runtime\/(cache|code|tool-calls|playwright-[^/]+)(\/|$)/i.test(path);
}

/** The project's root in every checkout of its repository, this one first. */
export function checkouts(root: string): string[] {
  return [root, ...otherCheckouts(root)];
}

/** A checkout's path as seen from the root. */
export function pathFrom(root: string, checkout: string, path = "."): string {
  return relativePath(root, join(checkout, path));
}

export interface ShownDocument {
  path: string;
  /** Without any frontmatter. */
  text: string;
}

/** Whether a file, with its links followed, is a document or a log in a checkout's workflow folder. */
function isShown(checkout: string, file: string): boolean {
  const real = orWarn([], () => resolveInside(checkout, file));
  if (!real) return false;
  const path = relativePath(checkout, real);
  const inWorkflow = workflowFolders.some((folder) => path.startsWith(`${folder}/`));
  return inWorkflow && !isPrivate(path) && /\.(md|log)$/i.test(path);
}

/** A workflow document or a check's log. Any other path is `OUTSIDE_WORKFLOW`. */
export function readDocument({ root }: Context, path: string): ShownDocument {
  if (!checkouts(root).some((checkout) => isShown(checkout, resolve(root, path)))) {
    throw new PeaksError("OUTSIDE_WORKFLOW", `${path} is not a document in a workflow folder.`);
  }
  const text = readText(root, path);
  if (text === undefined) throw new PeaksError("FILE_NOT_FOUND", `There is no file ${path}.`);
  return { path, text: /\.log$/i.test(path) ? text : splitFrontmatter(text).body };
}

/** A memory note, by name. */
export function readNote(ctx: Context, name: string): ShownDocument {
  return readDocument(ctx, showMemory(ctx, name).data.path);
}

function hasLinkedNotes(checkout: string): boolean {
  if (!exists(checkout, layout.memory)) return false;
  const folder = join(checkout, layout.memory);
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return [lstatSync(folder), ...entries].some((entry) => entry.isSymbolicLink());
}

/** `memory search`, without the notes that are links to files outside the workflow folders. */
export function searchNotes(ctx: Context, query: string): Found {
  const found = searchMemories(ctx, query).data;
  // Finding a result's file reads every note again, so it is done only where a link exists.
  if (!checkouts(ctx.root).some(hasLinkedNotes)) return found;
  const results = found.results.filter(({ name }) => orWarn([], () => readNote(ctx, name)));
  return { ...found, results, total: results.length + found.omitted };
}
