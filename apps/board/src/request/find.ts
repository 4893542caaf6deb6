import { allRequests, lostRequests, readSummary } from "@peaks/requests";
import { type Context, PeaksError, parseId, relativePath } from "@peaks/runtime-fs";
import { type CardTarget, type Reading, readCard } from "../overview/card.js";
import { checkoutRoots, openCheckout } from "../overview/checkout.js";

/** Reads the whole request behind a card, from its checkout or else from its safety copy. */
export function readTarget(board: Context, target: CardTarget): Promise<Reading> {
  const { requestId, sessionId, worktree = "." } = target;
  parseId(requestId, "request id");
  const root = checkoutRoots(board.root).find((one) => relativePath(board.root, one) === worktree);
  if (!root) throw new PeaksError("WORKTREE_NOT_FOUND", `There is no checkout ${worktree}.`);
  const checkout = openCheckout(board, root);
  const sessions = checkout.sessions().filter(({ id }) => id === sessionId);
  const ref =
    allRequests(root, sessions).find(({ id }) => id === requestId) ??
    lostRequests(root, []).find(({ id, session }) => id === requestId && session.id === sessionId);
  if (!ref) throw new PeaksError("REQUEST_NOT_FOUND", `There is no request ${requestId}.`);
  return readCard(checkout, readSummary(root, ref), [], { whole: true });
}
