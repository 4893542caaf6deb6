import { resolve } from "node:path";
import { exists, PeaksError } from "@peaks/runtime-fs";
import { nameSome, redact } from "@peaks/text";
import { git, type Repo } from "../run.js";
import { readStatus } from "../status.js";
import { isDirty, nestedWorktrees } from "./list.js";

/**
 * Commits everything that is uncommitted in the checkout at `path`, and gives the commit, or
 * `undefined` if it was clean. In a subfolder of a repository, the rest is left as it is.
 */
export function commitDirty(repo: Repo, path: string, message: string): string | undefined {
  const status = readStatus(repo, path);
  if (!isDirty(repo, path, status)) return undefined;
  const conflicts = status.entries.filter(({ code }) => /U|AA|DD/.test(code));
  if (conflicts.length > 0) {
    const files = nameSome(conflicts.map((entry) => entry.path));
    throw new PeaksError("UNRESOLVED_CONFLICTS", `${path} has unresolved conflicts in ${files}.`);
  }
  const nested = nestedWorktrees(repo, path, status).map((at) => `:(top,literal,exclude)${at}`);
  const scope = ["--", ".", ...nested];
  git(repo, ["add", "--all", ...scope], { cwd: path });
  const whole = exists(resolve(repo.root, path), ".git");
  const commit = ["commit", "--quiet", "--file=-", ...(whole ? [] : scope)];
  git(repo, commit, { cwd: path, input: redact(message) });
  return git(repo, ["rev-parse", "HEAD"], { cwd: path }).trim();
}
