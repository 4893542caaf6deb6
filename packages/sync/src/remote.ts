import { askGit, git, type Repo } from "@peaks/git";
import { attempt, type Context, PeaksError } from "@peaks/runtime-fs";
import { action, nameSome } from "@peaks/text";

/** How long the remote may take to answer, in seconds. */
const TIMEOUT = 90;

/** The remote that the user has named, else the one that was used last, else the branch's own or the only one. */
export function chooseRemote(
  repo: Repo,
  named: string | undefined,
  last: string | undefined,
): string {
  const remotes = git(repo, ["remote"]).split("\n").filter(Boolean);
  const upstream = (): string | undefined =>
    askGit(repo, ["rev-parse", "--abbrev-ref", "@{upstream}"])?.split("/")[0];
  const isRemote = (name: string | undefined): name is string => remotes.includes(name ?? "");
  const chosen =
    named ??
    [last].find(isRemote) ??
    [upstream(), "origin", remotes[1] ? "" : remotes[0]].find(isRemote);
  if (isRemote(chosen)) return chosen;
  const known =
    remotes.length > 0 ? `Its remotes are ${nameSome(remotes)}.` : "Add one with `git remote add`.";
  throw new PeaksError(
    "NO_REMOTE",
    `This repository has no remote ${named ?? "to sync with"}. ${known}`,
    {
      nextActions: remotes.slice(0, 3).map((name) => action("peaks sync", "--remote", name)),
    },
  );
}

/** Runs a git command that talks to the remote, and gives its output or its failure. */
export function talk(repo: Repo, args: string[]): string | PeaksError {
  return attempt(() => git(repo, args, { timeout: TIMEOUT }));
}

/** `talk`, for a command that only reads. */
export function listen(ctx: Context, remote: string, args: string[]): string {
  const output = talk(ctx, args);
  if (typeof output === "string") return output;
  if (output.code !== "GIT_FAILED") throw output;
  const message = `The remote ${remote} cannot be reached. ${output.message}`;
  throw new PeaksError("REMOTE_UNREACHABLE", message);
}
