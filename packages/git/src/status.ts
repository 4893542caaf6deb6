import { git, type Repo } from "./run.js";

export interface StatusEntry {
  /** Relative to the top of the work tree. */
  path: string;
  /** The two letters of `git status --short`. */
  code: string;
  /** The version that HEAD has for this path, if it has it. */
  committed?: string;
}

export interface GitStatus {
  /** `null` before the first commit. */
  head: string | null;
  /** `null` on a detached HEAD. */
  branch: string | null;
  entries: StatusEntry[];
  /** The paths that an ignore rule matches, if they were asked for. */
  ignored: string[];
}

/** Settings that trade exactness for speed are overruled: a changed file must always show. */
const exact = ["core.trustctime=true", "core.checkStat=default", "core.fsmonitor=false"];

function parseEntry(record: string): StatusEntry {
  if (record.startsWith("? ")) return { path: record.slice(2), code: "??" };
  const words = record.split(" ");
  // An unmerged entry lists three stages, of which the second is HEAD's.
  const [modeAt, idAt, pathAt] = words[0] === "u" ? [4, 8, 10] : [3, 6, 8];
  const [mode = "", id = ""] = [words[modeAt], words[idAt]];
  return {
    path: words.slice(pathAt).join(" "),
    code: (words[1] ?? "").replaceAll(".", " "),
    committed: mode === "000000" ? undefined : `${mode} ${id}`,
  };
}

/** HEAD, the branch and every uncommitted path under a folder, from one call that writes nothing. */
export function readStatus(repo: Repo, cwd = ".", { ignored = false } = {}): GitStatus {
  const args = [
    ...exact.flatMap((setting) => ["-c", setting]),
    ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"],
    ...(ignored ? ["--ignored=matching"] : []),
    ...["--untracked-files=all", "--ignore-submodules=none", "--", "."],
  ];
  const records = git(repo, args, { cwd }).split("\0").slice(0, -1);
  const header = (name: string, none: string): string | null => {
    const prefix = `# branch.${name} `;
    const value = records.find((record) => record.startsWith(prefix))?.slice(prefix.length);
    return value === undefined || value === none ? null : value;
  };
  return {
    head: header("oid", "(initial)"),
    branch: header("head", "(detached)"),
    entries: records.filter((record) => !/^[#!]/.test(record)).map(parseEntry),
    ignored: records.filter((record) => record.startsWith("!")).map((record) => record.slice(2)),
  };
}
