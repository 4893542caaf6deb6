import * as v from "valibot";

/** A file's content as git names it, `"<mode> <object id>"`, or `null` where there is no file. */
export type Version = string | null;

const Version = v.nullable(v.string());

/** How one file differs between two states of the code. Its path is relative to the root. */
export const FileChange = v.object({ path: v.string(), before: Version, after: Version });
export type FileChange = v.InferOutput<typeof FileChange>;

export const SUBMODULE = "160000";

export function modeOf(version: string): string {
  return version.slice(0, 6);
}

export function idOf(version: string): string {
  return version.slice(7);
}

/** The net effect of lists of changes made one after the other, sorted by path. */
export function compose(...lists: (readonly FileChange[])[]): FileChange[] {
  const net = new Map<string, FileChange>();
  for (const change of lists.flat())
    net.set(change.path, { ...(net.get(change.path) ?? change), after: change.after });
  return [...net.values()]
    .filter(({ before, after }) => before !== after)
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function invert({ path, before, after }: FileChange): FileChange {
  return { path, before: after, after: before };
}

export function byPath(changes: readonly FileChange[]): Map<string, FileChange> {
  return new Map(changes.map((change) => [change.path, change]));
}

/** Gives a test for whether a change leaves its file as one of these does. */
export function endsLike(changes: readonly FileChange[]): (change: FileChange) => boolean {
  const endings = new Set(changes.map(({ path, after }) => `${after} ${path}`));
  return ({ path, after }) => endings.has(`${after} ${path}`);
}

export function statusOf({ before, after }: FileChange): "added" | "modified" | "deleted" {
  return before === null ? "added" : after === null ? "deleted" : "modified";
}
