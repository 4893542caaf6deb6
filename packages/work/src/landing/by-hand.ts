import { type Context, exists, type Report } from "@peaks/runtime-fs";
import { Action, action, distinctActions, nameSome, present } from "@peaks/text";
import { commitMessage } from "@peaks/workflow";
import { branchOf, requireGroup } from "../place.js";
import { readGroup } from "../read.js";
import { inspect } from "./as-passed.js";
import { dirtyPaths, type Passed } from "./passed.js";
import { watchLanding } from "./watch.js";

/** What someone who does without `work land` has to run for a WD. */
export interface Delivery {
  id: string;
  commit?: Action;
  merge?: Action;
  /** The files that are not as they passed. There is no command while there are any. */
  changed?: string[];
}

/** The command that commits these files, and nothing else that happens to be staged. */
function commitCommand(root: string, files: readonly string[], message: string): Action {
  const literal = (file: string): string => (/^:|[*?[]/.test(file) ? `:(literal)${file}` : file);
  // A deletion that is staged already has no file left for `git add` to match.
  const present = files.filter((file) => exists(root, file)).map(literal);
  const add = present.length > 0 ? action("git", "-C", root, "add", "--", ...present) : undefined;
  return new Action("git", ["-C", root, "commit", "-m", message, "--", ...files.map(literal)], add);
}

function deliveryOf(home: string, passed: Passed): Delivery {
  const { id, repo, request, files, place } = passed;
  if (place === "copy" || place === "clone") return { id };
  const { changed } = inspect(passed);
  if (changed.length > 0) return { id, changed };
  const dirty = dirtyPaths(repo);
  const paths = files.map(({ path }) => path).filter((path) => dirty.has(path));
  const commit =
    paths.length > 0 ? commitCommand(repo.root, paths, commitMessage(request)) : undefined;
  const merge = action("git", "-C", home, "merge", "--no-edit", branchOf(request.id));
  return { id, commit, merge: place === "worktree" ? merge : undefined };
}

/** The WDs that have passed and are not on the target, with the git commands that would bring them there unchecked. */
export async function listUnmerged(
  ctx: Context,
  slug: string,
): Promise<Report<{ unmerged: Delivery[] }>> {
  const group = await readGroup(requireGroup(ctx.root, slug));
  const { waiting, awaitedBy } = watchLanding(ctx, group);
  const found = group.wds.flatMap((wd) => waiting(wd.id) ?? awaitedBy(wd, "worktree"));
  const unmerged = [...new Set(found)].map((passed) => deliveryOf(group.root, passed));
  return {
    data: { unmerged },
    warnings: unmerged.flatMap(({ id, changed }) =>
      changed ? `${id} has changed since it passed: ${nameSome(changed)}.` : [],
    ),
    nextActions: distinctActions(unmerged.flatMap(({ commit, merge }) => present(commit, merge))),
  };
}
