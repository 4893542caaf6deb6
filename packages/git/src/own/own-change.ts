import { attempt, readText, standardsLayout } from "@peaks/runtime-fs";
import { once, withoutBlock } from "@peaks/text";
import { diffCommits, insideSubmodules } from "../code/commits.js";
import { isOwnable } from "../code/exclusions.js";
import { byPath, compose, type FileChange } from "../code/file-change.js";
import type { Store } from "../code/store.js";
import type { Tree } from "../code/tree.js";
import type { Base } from "./base.js";
import { baseAt } from "./base.js";
import { type Elsewhere, findElsewhere } from "./elsewhere.js";
import { followBase, without } from "./follow.js";
import { readTrail } from "./trail.js";

/** A request's own change, as the working tree has it. */
export interface OwnChange {
  /** The base, moved to where HEAD is. */
  base: Base;
  files: FileChange[];
  elsewhere?: Elsewhere;
}

export interface OwnChangeQuery {
  base: Base;
  /** Its change when that was last recorded. */
  recorded: readonly FileChange[];
  /** When its changes began to count, in milliseconds. */
  since: number;
  /** Says of an untracked file that nothing will be compared with its content. */
  skim?(path: string): boolean;
}

/** A changed file's text before the change and in the working tree. Each is empty if there is no file. */
export function textsOf(
  store: Store,
  { path, before, after }: FileChange,
): { before?: string; after?: string } {
  const onDisk = after ? attempt(() => readText(store.repo.root, path)) : "";
  return {
    before: before ? store.read(path, before)?.toString() : "",
    after: typeof onDisk === "string" ? onDisk : undefined,
  };
}

/** Whether a change is only to the block that `peaks standards` keeps in an agent's instructions. */
function isStandards(store: Store, change: FileChange): boolean {
  const { pointers, marker } = standardsLayout;
  if (!pointers.some((path) => path === change.path)) return false;
  const { before, after } = textsOf(store, change);
  if (before === undefined || after === undefined || !`${before}${after}`.includes(marker))
    return false;
  const own = (text: string): string => withoutBlock(text.replaceAll("\r\n", "\n"), marker);
  return own(before) === own(after);
}

/** What was done for a request: not what git brought in, and not what it inherited. It writes nothing. */
export function readOwnChange(tree: Tree, query: OwnChangeQuery): OwnChange {
  const { store } = tree;
  const { recorded, since } = query;
  const trailOf = once(() => readTrail(tree, query.base));
  const base = followBase(tree, query.base, recorded, trailOf);
  const compared = byPath([...base.committed, ...base.inherited, ...recorded]);
  const uncommitted = tree.uncommitted({
    distrust: base.committed,
    skim: (path) => !compared.has(path) && query.skim?.(path) === true,
  });
  const changed = compose(base.committed, uncommitted).filter(({ path, before }) =>
    isOwnable(path, before !== null),
  );
  const files = without(store, changed, base.inherited).filter((file) => !isStandards(store, file));
  const search = {
    tree,
    base: query.base,
    followed: base,
    recorded,
    current: files,
    trailOf,
    since,
  };
  return { base, files, elsewhere: findElsewhere(search) };
}

/** What differs from a commit, whether committed since or not. `skim` spares reading untracked files. */
export function changeSince(tree: Tree, commit: string | null, skim?: () => boolean): FileChange[] {
  const { repo, status } = tree;
  const committed = insideSubmodules(repo, diffCommits(repo, commit, status.head));
  const base = { ...baseAt(status.head), committed };
  return readOwnChange(tree, { base, recorded: [], since: Number.POSITIVE_INFINITY, skim }).files;
}
