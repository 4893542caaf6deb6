export { comparer, type Difference } from "./compare.js";
export { askGit, committedText, type GitOptions, git, type Repo, resolveCommit } from "./run.js";
export { requireWorkTree, Snapshot, type SnapshotOptions, takeSnapshot } from "./snapshot.js";
export { readStatus, type Status, type StatusEntry } from "./status.js";
