import { readdirSync } from "node:fs";
import { findProgram, findWorkTree } from "@peaks/runtime-fs";
import { isExcluded } from "./code/exclusions.js";
import { askGit, git, type Repo } from "./run.js";

/** Matches the files that can make a folder a project, in a list of paths that each end in NUL. */
const manifestPaths =
  /(?:package\.json|deno\.jsonc?|go\.(?:mod|work)|Cargo\.toml|pom\.xml|\.gradle(?:\.kts)?|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|requirements\.txt|manage\.py|pytest\.(?:ini|toml)|tox\.ini|[Mm]akefile|Gemfile|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift)\0/g;

/** The entries of such a list that name a manifest. */
export function manifestsIn(list: string): string[] {
  return [...list.matchAll(manifestPaths)].map(({ index, 0: ending }) =>
    list.slice(list.lastIndexOf("\0", index) + 1, index + ending.length - 1),
  );
}

/** The manifests under the root that git does not ignore. Without git, those in the root itself. */
export function listManifests(repo: Repo): string[] {
  if (!findWorkTree(repo.root) || !findProgram(repo.env, "git"))
    return manifestsIn(`${readdirSync(repo.root).join("\0")}\0`);
  const list = git(repo, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  return manifestsIn(list).filter((path) => !isExcluded(path, false));
}

/** The files under a folder that git does not ignore. */
export function unignoredFiles(repo: Repo, folder: string): string[] {
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  return git(repo, [...list, "--", `:(literal)${folder}`])
    .split("\0")
    .slice(0, -1);
}

/** Every match of some extended regular expressions in the text files under a folder, ignored ones aside. */
export function grep(
  repo: Repo,
  patterns: readonly string[],
  folder = ".",
): { path: string; text: string }[] {
  const how = [
    "--untracked",
    "--no-color",
    "--no-line-number",
    "--no-column",
    "--no-full-name",
    "-IEoz",
  ];
  const args = [
    "grep",
    ...how,
    ...patterns.flatMap((pattern) => ["-e", pattern]),
    "--",
    `:(literal)${folder}`,
  ];
  const matches = git(repo, args, { alsoFine: 1 }).matchAll(/([^\0]+)\0(.*)\n/g);
  return [...matches].flatMap(([, path = "", text = ""]) =>
    isExcluded(path, false) ? [] : { path, text },
  );
}

/** Those of some paths that an ignore rule matches, whether or not they exist. */
export function ignoredAmong(repo: Repo, paths: readonly string[]): Set<string> {
  const input = paths.map((path) => `${path}\0`).join("");
  return new Set(
    askGit(repo, ["check-ignore", "-z", "--stdin"], { input, alsoFine: 1 })?.split("\0"),
  );
}
