import { isAbsolute, join } from "node:path";
import { attempt, exists, mainCheckout, PeaksError } from "@peaks/runtime-fs";
import { stagedChanges } from "../code/commits.js";
import { contentOf, nulList } from "../file-names.js";
import { askGit, git, type Repo, requireWorkTree, resolveCommit } from "../run.js";

// `mark` goes into HEAD's reflog, where `isMarked` finds it again after a crash.
const marking = (deed: string, mark: string) => ({ GIT_REFLOG_ACTION: `${deed} (peaks ${mark})` });

/** Whether HEAD is where a commit or a merge with this mark has put it. */
export function isMarked(repo: Repo, mark: string): boolean {
  const last = askGit(repo, ["log", "--walk-reflogs", "-1", "--format=%gs", "HEAD", "--"]);
  return last?.includes(`(peaks ${mark}):`) ?? false;
}

/** Husky and the like keep hooks in an ignored folder, which a worktree lacks. Git would then run none. */
function hookSetting(repo: Repo): string[] {
  const [top, folder] = [
    requireWorkTree(repo),
    askGit(repo, ["config", "--path", "core.hooksPath"]),
  ];
  if (!folder || isAbsolute(folder) || exists(top, folder)) return [];
  return ["-c", `core.hooksPath=${join(mainCheckout(top), folder)}`];
}

function commit(repo: Repo, how: string[], mark: string): void {
  const args = [...hookSetting(repo), "commit", "--quiet", ...how];
  const result = attempt(() => git(repo, args, { env: marking("commit", mark) }));
  if (result instanceof PeaksError)
    throw new PeaksError(
      "COMMIT_REFUSED",
      `A hook, or git itself, refused the commit. ${result.message}`,
    );
}

function stageFiles(repo: Repo, paths: readonly string[]): void {
  const update = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
  git(repo, update, { input: nulList(paths) });
}

/** Commits these files with what is staged, through the user's hooks. With nothing to commit, it does nothing. */
export function commitFiles(
  repo: Repo,
  paths: readonly string[],
  message: string,
  mark: string,
): void {
  stageFiles(repo, paths);
  if (stagedChanges(repo).length > 0) commit(repo, ["--message", message], mark);
}

/** The files that an unfinished merge could not settle, or `undefined` if no merge is under way. */
export function conflictsOf(repo: Repo): string[] | undefined {
  if (!resolveCommit(repo, "MERGE_HEAD")) return undefined;
  const unmerged = git(repo, ["ls-files", "--unmerged", "-z"]).matchAll(/\t([^\0]+)/g);
  return [...new Set([...unmerged].map(([, path = ""]) => path))];
}

/** Merges a commit into HEAD. If they conflict, the merge is left unfinished and its files are given. */
export function mergeIn(
  repo: Repo,
  { branch, commit: tip }: { branch: string; commit: string },
  mark: string,
): string[] | undefined {
  const how = [
    "--quiet",
    "--ff",
    "--no-edit",
    "--no-verify",
    "--no-autostash",
    "--no-overwrite-ignore",
  ];
  const merge = ["merge", ...how, "--message", `Merge branch '${branch}'`, tip];
  const result = attempt(() => git(repo, merge, { env: marking(`merge ${branch}`, mark) }));
  if (!(result instanceof PeaksError)) return undefined;
  const conflicts = conflictsOf(repo);
  if (!conflicts) throw result;
  return conflicts;
}

/** Those of some files that still have a conflict's markers. */
export function withMarkers({ root }: Repo, paths: readonly string[]): string[] {
  return paths.filter((path) =>
    /^(<{7}|>{7})( |\r?$)/m.test(contentOf(root, path)?.toString() ?? ""),
  );
}

/** Finishes a merge, taking the files that were in conflict as they stand. */
export function finishMerge(repo: Repo): void {
  stageFiles(repo, conflictsOf(repo) ?? []);
  commit(repo, ["--no-edit", "--cleanup=strip"], "merge");
}
