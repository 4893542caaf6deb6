export { classifier, fileClassOf, globMatcher, isAmongCode, isCodeFile } from "./classes.js";
export { aftermathOf, afterRun, Snapshot, snapshotOf } from "./code/after-run.js";
export { isByproduct, isOutput, readByproducts } from "./code/byproducts.js";
export {
  diffCommits,
  fromTop,
  readCommits,
  versionsIn,
} from "./code/commits.js";
export { diffText } from "./code/diff-text.js";
export { isExcluded, isOwnable } from "./code/exclusions.js";
export {
  byPath,
  compose,
  endsLike,
  FileChange,
  idOf,
  invert,
  modeOf,
  statusOf,
  type Version,
} from "./code/file-change.js";
export { hiddenDifferences, identityAfter, identityOf } from "./code/identity.js";
export { keepListing, listingPath, objectPath, openStore } from "./code/store.js";
export { presenceIn, readTree, type Tree } from "./code/tree.js";
export { isExecutable } from "./code/versions.js";
export { contentOf, fileAt, statOf } from "./file-names.js";
export { adoptBase } from "./own/adopt.js";
export { Base, baseAt } from "./own/base.js";
export { changedSince } from "./own/changed-since.js";
export { unappliedStash } from "./own/elsewhere.js";
export { without } from "./own/follow.js";
export { ignoredSource } from "./own/ignored-source.js";
export { changeSince, type OwnChange, readOwnChange, textsOf } from "./own/own-change.js";
export { baseSince, takeBase } from "./own/take-base.js";
export {
  askGit,
  committedText,
  git,
  gitBytes,
  type Repo,
  requireCommit,
  requireWorkTree,
  resolveCommit,
} from "./run.js";
export { grep, ignoredAmong, listManifests, manifestsIn, unignoredFiles } from "./search.js";
export { type GitStatus, readStatus } from "./status.js";
export { commitDirty, isKeyFile } from "./worktrees/commit.js";
export { describeVerdict } from "./worktrees/describe.js";
export { defaultBranchRefs, isAncestor, isContained, isUnmerged } from "./worktrees/history.js";
export { listWorktrees } from "./worktrees/list.js";
export { recordWorktrees, SavedWorktree } from "./worktrees/record.js";
export { type Recovery, recoverWorktrees } from "./worktrees/recover.js";
export { deleteWorktree, markLanded } from "./worktrees/retire.js";
export { needsRecovery, verifyWorktrees, type WorktreeVerdict } from "./worktrees/verify.js";
export {
  commitFiles,
  conflictsOf,
  finishMerge,
  isMarked,
  mergeIn,
  withMarkers,
} from "./write/commit.js";
export { checkoutOf, moveBranch, sparedFiles, type Tip } from "./write/move-branch.js";
export { commitTree, storeText, storeVersions, treeWith, type Versions } from "./write/objects.js";
