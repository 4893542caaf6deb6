export { commitDirty } from "./commit.js";
export { describeVerdict } from "./describe.js";
export { isContained } from "./history.js";
export { recordWorktrees, SavedWorktree } from "./record.js";
export { type Recovery, recoverWorktrees } from "./recover.js";
export { needsRecovery, type Verdict, verifyWorktrees, type WorktreeVerdict } from "./verify.js";
