export { askGit, type GitOptions, git, type Repo, resolveCommit } from "./run.js";
export { readStatus, type Status, type StatusEntry } from "./status.js";
