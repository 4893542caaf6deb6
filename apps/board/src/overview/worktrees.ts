import { resolve } from "node:path";
import { actions } from "@peaks/gates";
import type { SavedWorktree, WorktreeVerdict } from "@peaks/git";
import {
  defaultBranchRefs,
  isContained,
  listWorktrees,
  needsRecovery,
  resolveCommit,
  verifyWorktrees,
} from "@peaks/git";
import { lostWorktrees } from "@peaks/requests";
import { exists, findWorkTree, isWithin, orAbsent, relativePath } from "@peaks/runtime-fs";
import { type Action, action, once, present, uniqueBy } from "@peaks/text";
import type { Card } from "./card.js";
import { aimedAt, type Checkout } from "./checkout.js";
import type { Need } from "./needs.js";
import { isRecent, type Saved } from "./saved.js";

/** An open request that is only in its safety copy, and the root of the checkout that had it. */
export interface LostRequest {
  card: Card;
  checkout: string;
}

/** A worktree as it was last seen, with the command that recreates it from that record. */
interface Trace extends SavedWorktree {
  recover: Action;
}

const recovery = (path: string): Action => action("peaks worktree recover", path);

/** A worktree's top folder as git's list names it: from the root, with the root's own as `.`. */
function nameOf(root: string, top: string): string {
  return top === findWorkTree(root) ? "." : relativePath(root, top);
}

/** The worktrees in a checkpoint. It names them from its own checkout. */
function savedTraces(root: string, { checkout, checkpoint }: Saved): Trace[] {
  const from = checkout.ctx.root;
  return checkpoint.worktrees.map((worktree) => {
    const top = worktree.path === "." ? (findWorkTree(from) ?? from) : resolve(from, worktree.path);
    const recover = recovery(worktree.path).with("--checkpoint", checkpoint.path);
    return { ...worktree, path: nameOf(root, top), recover: aimedAt(checkout.worktree, recover) };
  });
}

function putBack(root: string, { card, checkout }: LostRequest): Need["steps"][number] {
  const worktree = checkout === root ? undefined : relativePath(root, checkout);
  const command = aimedAt(worktree, actions.accept(card.requestId));
  return { label: `Put ${card.requestId} back`, command };
}

function lostWorktree(
  root: string,
  found: WorktreeVerdict,
  trace: Trace,
  held: LostRequest[],
): Need {
  const { path, branch, detail, recoverable } = found;
  const inspect = { label: "See what git still has", command: action("git worktree list") };
  const recover = { label: "Recreate it", command: trace.recover };
  return {
    kind: "lost",
    title: `Worktree ${path}`,
    reasons: present(
      `The folder of ${branch ?? "a detached HEAD"} is gone: ${detail}.`,
      !trace.clean &&
        held.length === 0 &&
        "It had uncommitted changes, which recreating it does not bring back.",
      ...held.map(({ card }) => `"${card.title}" was open in it, and has a safety copy.`),
    ),
    steps: recoverable ? [recover, ...held.map((each) => putBack(root, each))] : [inspect],
  };
}

function lostRequest(root: string, { card, checkout }: LostRequest): Need {
  const { requestId, sessionId, title } = card;
  return {
    kind: "lost",
    title,
    reasons: ["Its files are gone from its checkout. Its safety copy has its documents and code."],
    steps: [putBack(root, { card, checkout: exists(checkout, ".") ? checkout : root })],
    request: { requestId, sessionId },
  };
}

/** What has become of the worktrees that were last seen, and how to get back what is lost. */
export function readWorktrees(
  { ctx, tree }: Checkout,
  saved: readonly Saved[],
  lost: readonly LostRequest[],
): { worktrees: WorktreeVerdict[]; needs: Need[] } {
  const { root } = ctx;
  const listed = listWorktrees(ctx);
  // No one session knows them all. Of each worktree, the first record here counts.
  const all: Trace[] = [
    ...saved
      .filter(({ checkpoint }, index) => index === 0 || isRecent(checkpoint.createdAt, ctx))
      .flatMap((each) => savedTraces(root, each)),
    ...[
      ...(lost.length > 0 ? lostWorktrees(root) : []),
      ...listed.filter(({ present }) => !present),
    ].map((each) => ({
      ...each,
      clean: true,
      recover: recovery(each.path),
    })),
  ];
  const traces = uniqueBy(all, ({ path }) => path);
  const heldBy = (path: string): LostRequest[] =>
    lost.filter(({ checkout }) => isWithin(resolve(root, path), checkout));
  const targets = once(() => ["HEAD", ...defaultBranchRefs(ctx, listed)]);
  /** Removed through git, with no request open and every known commit merged. */
  const wasTidiedAway = ({ path, branch, commit }: Trace): boolean => {
    if (listed.some((each) => each.path === path) || heldBy(path).length > 0) return false;
    const last = (branch && resolveCommit(ctx, `refs/heads/${branch}`)) || commit;
    return !!last && targets().some((ref) => orAbsent(() => isContained(ctx, last, ref)));
  };

  const kept = traces.filter((trace) => !wasTidiedAway(trace));
  const worktrees = verifyWorktrees(ctx, kept, tree()?.status);
  const gone = worktrees.filter(needsRecovery);
  const isInRecoverable = (request: LostRequest): boolean =>
    gone.some(({ path, recoverable }) => recoverable && heldBy(path).includes(request));
  return {
    worktrees,
    needs: [
      ...gone.flatMap((found) => {
        const trace = traces.find(({ path }) => path === found.path);
        return trace ? lostWorktree(root, found, trace, heldBy(found.path)) : [];
      }),
      ...lost.filter((each) => !isInRecoverable(each)).map((each) => lostRequest(root, each)),
    ],
  };
}
