import { groupBy } from "@peaks/text";
import type { Version } from "../code/file-change.js";
import { byPath, compose, type FileChange } from "../code/file-change.js";
import type { Store } from "../code/store.js";
import type { Tree } from "../code/tree.js";

/** Whether a conflict was resolved by keeping both the request's lines and the others', each as they were. */
function keptBothSides(store: Store, old: FileChange, fresh: FileChange): boolean {
  const patch = (from: Version, to: Version) => store.patch(fresh.path, from, to);
  const own = old.before === fresh.before ? undefined : patch(old.before, old.after);
  if (own === undefined || !fresh.before || !fresh.after) return false;
  const theirs = patch(old.before, fresh.before);
  if (own === patch(fresh.before, fresh.after) && theirs === patch(old.after, fresh.after))
    return true;
  // Where both added alike blocks at one place, a diff can draw their borders in several ways.
  const onlyAdds = (lines = "-"): boolean => !/^[\d,]*-/m.test(lines);
  return onlyAdds(own) && onlyAdds(theirs) && store.isBothOf(old, fresh.before, fresh.after);
}

/**
 * Whether a file that is as it was undoes what others have done to its base, as after `git checkout --ours`.
 * A base that has only taken in a part of the request's own change has each line no more and no less often
 * than the change's two ends allow.
 */
function discardsTheirs(store: Store, old: FileChange, fresh: FileChange): boolean {
  if (old.before === fresh.before) return false;
  const texts = [old.before, old.after, fresh.before].map((version) =>
    version ? store.read(fresh.path, version)?.toString("latin1") : "",
  );
  if (texts.includes(undefined)) return false;
  const tallies = texts.map((text) => groupBy(text?.match(/\S.*/g) ?? [], (line) => line));
  return tallies
    .flatMap((tally) => [...tally.keys()])
    .some((line) => {
      const [was = 0, mine = 0, base = 0] = tallies.map((tally) => tally.get(line)?.length);
      return base < Math.min(was, mine) || base > Math.max(was, mine);
    });
}

/**
 * How a request's change differs from an earlier record of it: each file, from its version then to
 * its version now. A file whose patch is the same on a newer base does not differ, under a name that
 * a teammate has given it either.
 */
export function changedSince(
  tree: Tree,
  earlier: readonly FileChange[],
  current: readonly FileChange[],
): FileChange[] {
  const { store } = tree;
  const [then, now] = [byPath(earlier), byPath(current)];
  const left = new Set(earlier.filter(({ path }) => !now.has(path)));
  // A file that another request has closed with leaves this change, and is still as it was.
  const onDisk = tree.read([...left]);
  const edited = current.flatMap((file) => {
    const old = then.get(file.path);
    if (!old) {
      const isRenamed = (gone: FileChange): boolean =>
        !!file.before &&
        !!file.after &&
        !onDisk.get(gone.path) &&
        store.replay(gone, file.before) === file.after;
      const renamed = [...left].find(isRenamed);
      return renamed && left.delete(renamed) ? [] : file;
    }
    if (old.after === file.after) return discardsTheirs(store, old, file) ? file : [];
    const before = store.replay(old, file.before);
    if (before === undefined && keptBothSides(store, old, file)) return [];
    return { ...file, before: before ?? old.after };
  });
  return compose(
    edited,
    [...left].map(({ path, after }) => ({ path, before: after, after: onDisk.get(path) ?? null })),
  );
}
