import { askGit, readTree, type Tree } from "@peaks/git";
import { openAmong, readSummary } from "@peaks/requests";
import { type Context, errorMessage, mainCheckout, relativePath } from "@peaks/runtime-fs";
import { memoize } from "@peaks/text";
import { record } from "@peaks/workflow";
import type { Home } from "../home.js";
import { packCode } from "./code.js";
import { localRequests } from "./local.js";
import type { Offer } from "./trade.js";

export interface LeftOut {
  requestId: string;
  path: string;
  why: string;
}

/** The branch that is checked out, if it has commits that the code builds on and that no remote has. */
function unpushedBranch({ repo, status }: Tree): string | undefined {
  const isAhead = askGit(repo, ["rev-list", "-1", "HEAD", "--not", "--remotes"]);
  return isAhead ? (status.branch ?? "HEAD") : undefined;
}

/** This clone's requests, with the open ones recorded as they stand, so that their seals travel too. */
export async function gatherOffers(
  ctx: Context,
  home: Home,
  withCode: boolean,
  warnings: Set<string>,
): Promise<{ offers: Map<string, Offer>; leftOut: LeftOut[] }> {
  const [offers, leftOut]: [Map<string, Offer>, LeftOut[]] = [localRequests(ctx, home), []];
  const treeOf = memoize((root: string) => readTree({ ...ctx, root }));
  for (const offer of offers.values()) {
    const { root, ref } = offer;
    const [open] = ref.isCopy ? [] : openAmong(root, [ref]);
    if (!open && withCode && !ref.isCopy && root !== mainCheckout(root)) {
      const { closed, landed } = readSummary(root, ref).state;
      const why = "it has passed: land it and push";
      if (closed?.outcome === "passed" && !landed)
        leftOut.push({ requestId: ref.id, path: relativePath(ctx.root, root), why });
    }
    // To look at a request that another clone has would make it seem to be this one's.
    if (!open || (open.ledger.at(-1)?.by && !withCode)) continue;
    try {
      const subject = await record({ ...ctx, root }, open, treeOf(root));
      if (!withCode || !subject.tree || subject.code.obstacle) continue;
      const packed = packCode(subject, subject.tree);
      offer.code = packed.code;
      leftOut.push(...packed.leftOut.map((file) => ({ requestId: ref.id, ...file })));
      const unpushed = unpushedBranch(subject.tree);
      const why = "it has commits that no remote has: push it";
      if (unpushed) leftOut.push({ requestId: ref.id, path: unpushed, why });
    } catch (error) {
      warnings.add(`${ref.id} could not be looked at: ${errorMessage(error)}`);
    }
  }
  return { offers, leftOut };
}
