import { join } from "node:path";
import { otherCheckouts, relativePath, rootMarkers } from "@peaks/runtime-fs";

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
export function pathFrom(root: string, checkout: string, path: string): string {
  return relativePath(root, join(checkout, path));
}
