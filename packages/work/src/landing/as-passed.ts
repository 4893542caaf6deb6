import {
  byPath,
  changedSince,
  endsLike,
  isMarked,
  readOwnChange,
  readTree,
  type Tree,
} from "@peaks/git";
import { allRequests, baseOf, readSummary } from "@peaks/requests";
import { layout } from "@peaks/runtime-fs";
import type { Passed } from "./passed.js";

/** How the checkout of a WD that has passed stands now. */
export interface Inspection {
  tree: Tree;
  /** The files that are not as they passed. */
  changed: string[];
  /** The uncommitted files: those of its own change, and the others. */
  own: string[];
  strays: string[];
  /** The newest commit that holds none of its work. */
  base: string | null;
}

/** Tells the commits and merges that land a request as it last closed from any others. */
export const markOf = ({ request }: Passed): string => request.state.closed?.id ?? "";

/** In a shared checkout, a later request may have begun from a file and gone on with it. */
function inspectShared(tree: Tree, { repo, request, files }: Passed): string[] {
  const onDisk = tree.read(files);
  const differing = files.filter(({ path, after }) => onDisk.get(path) !== after);
  if (differing.length === 0) return [];
  const others = allRequests(repo.root).filter(({ id }) => id !== request.id);
  const isTakenUp = endsLike(
    others.flatMap((ref) => baseOf(readSummary(repo.root, ref)).inherited),
  );
  return differing.filter((file) => !isTakenUp(file)).map(({ path }) => path);
}

export function inspect(passed: Passed): Inspection {
  const { repo, request, files, place } = passed;
  const tree = readTree(repo);
  const recorded = baseOf(request);
  if (place !== "worktree") {
    const changed = inspectShared(tree, passed);
    return { tree, changed, own: [], strays: [], base: recorded.commit };
  }

  const now = readOwnChange(tree, { base: recorded, recorded: files, since: Infinity });
  const belongs = byPath([...files, ...now.base.committed]);
  // A worktree is given the config of the group's checkout, committed or not.
  const dirty = tree
    .uncommitted()
    .map(({ path }) => path)
    .filter((path) => belongs.has(path) || path !== layout.config);
  const own = dirty.filter((path) => belongs.has(path));
  // A landing that was cut short has compared them already, and a hook may have formatted them since.
  const isCompared = own.length === 0 && isMarked(repo, markOf(passed));
  const current = now.files.filter(({ path }) => belongs.has(path));
  const differing = isCompared || tree.unfinished ? [] : changedSince(tree, files, current);
  const strays = dirty.filter((path) => !belongs.has(path));
  return { tree, own, changed: differing.map(({ path }) => path), strays, base: now.base.commit };
}
