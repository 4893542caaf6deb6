import type { FileClasses } from "@peaks/runtime-fs";
import { attempt, PeaksError } from "@peaks/runtime-fs";
import type { Difference } from "../compare.js";
import { comparer } from "../compare.js";
import type { Repo } from "../run.js";
import type { Snapshot, SnapshotOptions } from "../snapshot.js";
import { requireWorkTree, takeSnapshot } from "../snapshot.js";
import type { Status } from "../status.js";
import { readStatus } from "../status.js";
import { isByproduct, madeByRun, readByproducts, recordByproducts } from "./byproducts.js";
import type { FileClass } from "./classes.js";
import { classifier } from "./classes.js";
import { isExcluded } from "./exclusions.js";
import { strayHome } from "./strays.js";
import { differOnlyInStandards, pointsToStandards, textAt } from "./texts.js";

export interface Change {
  path: string;
  class: FileClass;
  status: "added" | "modified" | "deleted";
}

/** The working tree at one moment. It is read when first asked about, and only once. */
export interface Tree {
  status(): Status;
  snapshot(): Snapshot;
  /** The files that differ between two snapshots. */
  between(earlier: Snapshot, later: Snapshot): Change[];
  /** A file's text in a snapshot, if it was there and can still be had. */
  textAt(snapshot: Snapshot, path: string): string | undefined;
  /**
   * Reads the tree again after a check has run. The files that the run `made` stay out of every
   * later comparison; any other difference is in `altered`.
   */
  afterRun(): Promise<{ tree: Tree; made: string[]; altered: string[] }>;
}

export interface TreeOptions extends Pick<SnapshotOptions, "distrust" | "known"> {
  fileClasses?: FileClasses;
}

/** Stands in for the differences from a commit that git no longer has. Nothing can be ruled out. */
const unknownHistory: Change = {
  path: "(a commit that git no longer has)",
  class: "source",
  status: "modified",
};

function once<T>(compute: () => T): () => T {
  let known: { value: T } | undefined;
  return () => {
    known ??= { value: compute() };
    return known.value;
  };
}

/** A workflow file left in the root counts as docs, so that putting it away outdates no review. */
function isStray({ path, tracked }: Difference): boolean {
  return !tracked && strayHome(path) !== undefined;
}

function statusOf({ before, after }: Difference): Change["status"] {
  return before === null ? "added" : after === null ? "deleted" : "modified";
}

export async function openTree(repo: Repo, options: TreeOptions = {}): Promise<Tree> {
  const classOf = await classifier(options.fileClasses ?? {});
  const compare = comparer(repo);
  const byproducts = once(() => readByproducts(repo.root));
  const status = once(() => {
    requireWorkTree(repo);
    return readStatus(repo);
  });
  const snapshot = once(() =>
    takeSnapshot(repo, { ...options, status: status(), skip: isExcluded }),
  );
  const differences = (from: Snapshot, to: Snapshot): Difference[] =>
    compare(from, to).filter(({ path, tracked }) => !isExcluded(path, tracked));
  const read = (at: Snapshot, path: string): string | undefined =>
    textAt(repo, at, path, snapshot());
  const isStandards = (
    { path, before, after }: Difference,
    from: Snapshot,
    to: Snapshot,
  ): boolean => {
    if (!pointsToStandards(path)) return false;
    const [old, fresh] = [before ? read(from, path) : "", after ? read(to, path) : ""];
    return old !== undefined && fresh !== undefined && differOnlyInStandards(old, fresh);
  };
  const changesBetween = (earlier: Snapshot, later: Snapshot): Change[] => {
    const found = attempt(() => differences(earlier, later));
    if (found instanceof PeaksError) return [unknownHistory];
    return found
      .filter((each) => !isByproduct(each, byproducts()) && !isStandards(each, earlier, later))
      .map((each) => {
        // Most commands never ask, and compiling the patterns takes milliseconds.
        const fileClass = once(() => (isStray(each) ? "docs" : classOf(each.path)));
        return {
          path: each.path,
          status: statusOf(each),
          get class() {
            return fileClass();
          },
        };
      });
  };
  const answers = new WeakMap<Snapshot, { later: Snapshot; changes: Change[] }>();
  return {
    status,
    snapshot,
    textAt: read,
    between(earlier, later) {
      const known = answers.get(earlier);
      if (known?.later === later) return known.changes;
      const changes = changesBetween(earlier, later);
      answers.set(earlier, { later, changes });
      return changes;
    },
    async afterRun() {
      const tree = await openTree(repo, { ...options, known: [snapshot()] });
      const all = differences(snapshot(), tree.snapshot());
      const made = new Set(all.filter((each) => madeByRun(each, byproducts())));
      if (made.size > 0) await recordByproducts(repo.root, [...made]);
      const paths = (wanted: boolean): string[] =>
        all.filter((each) => made.has(each) === wanted).map(({ path }) => path);
      return { tree, made: paths(true), altered: paths(false) };
    },
  };
}
