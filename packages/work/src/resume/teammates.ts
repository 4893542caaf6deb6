import { Action } from "@peaks/text";
import type { Wd } from "../group.js";
import type { Choice } from "./menu.js";
import { choice, MAX_OPTIONS } from "./menu.js";
import type { Offer } from "./rules.js";

/** A WD that has passed in another clone, and whose code has not come here. */
export interface Awaited {
  wd: Wd;
  owner: string;
  /** What this clone left uncommitted when it handed the WD over, which would stop a pull. */
  inTheWay: string[];
}

/** A stash loses nothing, should the user have edited those files since handing them over. */
function pull(root: string, awaited: readonly Awaited[]): Choice {
  const paths = [...new Set(awaited.flatMap(({ inTheWay }) => inTheWay))];
  const git = (first: Action | undefined, ...args: string[]) =>
    new Action("git", ["-C", root, ...args], first);
  // `git stash` refuses the path of a deletion that is staged.
  const unstage = git(undefined, "--literal-pathspecs", "reset", "--quiet", "--", ...paths);
  const stash = ["stash", "push", "--include-untracked", "--message", "peaks: handed over"];
  const first =
    paths.length > 0 ? git(unstage, "--literal-pathspecs", ...stash, "--", ...paths) : undefined;
  const label = `Once that is pushed, ${first ? "stash what was handed over and " : ""}pull`;
  return choice("pull", label, git(first, "pull", "--autostash"));
}

/** Adds what teammates have finished to an offer. They may not have pushed it, so other work comes first. */
export function withAwaited(offer: Offer, root: string, awaited: readonly Awaited[]): Offer {
  if (awaited.length === 0) return offer;
  const theirs = awaited
    .slice(0, 3)
    .map(({ wd, owner }) => `${wd.id} passed with ${owner}, and comes from there.`);
  const [own, fetching] = [offer.choices.slice(0, MAX_OPTIONS - 1), pull(root, awaited)];
  return {
    ...offer,
    reason: [offer.reason, ...theirs].join(" ").trim(),
    choices: offer.isIdle ? [fetching, ...own] : [...own, fetching],
  };
}
