import { git, type Tip } from "@peaks/git";
import { baseOf, lostRequests, restore, restoreCode } from "@peaks/requests";
import { type Context, PeaksError } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import { openWorktree } from "../drive/worktree.js";
import { replayOn } from "./combine.js";
import type { Passed } from "./passed.js";
import { install } from "./scratch.js";

/** Makes a deleted worktree again from the safety copy, with its files as they passed. The request comes last. */
export async function recreateWorktree(home: Context, passed: Passed, target: Tip): Promise<void> {
  const { request } = passed;
  const { root } = openWorktree(home, request.id, baseOf(request).commit ?? target.commit);
  const there = { ...home, root };
  for (const copy of lostRequests(root, [], ["closed"]).filter(({ id }) => id === request.id)) {
    restoreCode(root, copy);
    const tree = replayOn({ ...passed, repo: there }, "HEAD");
    if (typeof tree !== "string")
      throw new PeaksError(
        "CHANGED_SINCE_PASSED",
        `Its worktree is gone, and its branch has other changes to ${nameSome(tree)}.`,
      );
    git(there, ["read-tree", "-m", "-u", tree]);
    await install(there);
    await restore(root, copy);
  }
}
