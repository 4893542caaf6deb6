export { classifier, fileClassOf, globMatcher, isAmongCode, isCodeFile } from "./classes.js";
export { aftermathOf, afterRun, Snapshot, snapshotOf } from "./code/after-run.js";
export { isByproduct, readByproducts } from "./code/byproducts.js";
export { diffCommits, insideSubmodules } from "./code/commits.js";
export { diffText } from "./code/diff-text.js";
export { isOwnable } from "./code/exclusions.js";
export {
  byPath,
  compose,
  endsLike,
  FileChange,
  idOf,
  invert,
  modeOf,
  statusOf,
} from "./code/file-change.js";
export { hiddenDifferences, identityAfter, identityOf } from "./code/identity.js";
export { listingPath, objectPath, openStore } from "./code/store.js";
export { presenceIn, readTree, type Tree } from "./code/tree.js";
export { isExecutable } from "./code/versions.js";
export { contentOf, fileAt, statOf } from "./file-names.js";
export { Base, baseAt } from "./own/base.js";
export { changedSince } from "./own/changed-since.js";
export { without } from "./own/follow.js";
export { ignoredSource } from "./own/ignored-source.js";
export { changeSince, type OwnChange, readOwnChange, textsOf } from "./own/own-change.js";
export { baseSince, settleBase, takeBase } from "./own/take-base.js";
export {
  askGit,
  committedText,
  git,
  type Repo,
  requireCommit,
  requireWorkTree,
  resolveCommit,
} from "./run.js";
export { grep, ignoredAmong, listManifests, manifestsIn, unignoredFiles } from "./search.js";
export { type GitStatus, readStatus } from "./status.js";
export { commitDirty, isKeyFile } from "./worktrees/commit.js";
export { describeVerdict } from "./worktrees/describe.js";
export { defaultBranchRefs, isContained } from "./worktrees/history.js";
export { listWorktrees } from "./worktrees/list.js";
export { recordWorktrees, SavedWorktree } from "./worktrees/record.js";
export { type Recovery, recoverWorktrees } from "./worktrees/recover.js";
export { needsRecovery, verifyWorktrees, type WorktreeVerdict } from "./worktrees/verify.js";
