import { isAncestor } from "@peaks/git";
import { foreignBase, type Subject } from "@peaks/requests";
import { attempt, type Context, PeaksError } from "@peaks/runtime-fs";
import { present } from "@peaks/text";
import type { Addition } from "@peaks/workflow";
import { homeOf } from "../home.js";
import { readSeen } from "../seen.js";
import { bringCode } from "./code.js";
import { fileOf } from "./local.js";
import { earlierParcels } from "./trade.js";

/** Brings a request's uncommitted code, if the last sync has fetched its latest. It uses no network. */
export function acceptCode(ctx: Context, { request, tree }: Subject): Addition | undefined {
  const id = readSeen(homeOf(ctx)).requests[fileOf(request)]?.id;
  const code = id ? earlierParcels(ctx, [id]).get(id)?.code : undefined;
  if (!tree || !code || code.change !== request.state.observed?.change) return undefined;
  const brought = attempt(() => bringCode(tree, code));
  const { head, branch } = foreignBase(request) ?? {};
  const behind = present(
    head &&
      !isAncestor(ctx, head, "HEAD") &&
      `It was written on the commit ${head.slice(0, 7)} of ${branch ?? "no branch"}, which this checkout lacks. Have ${request.state.observed?.by} push that, pull it, and accept again.`,
  );
  return brought instanceof PeaksError
    ? { warnings: [brought.message, ...behind] }
    : { data: { brought }, warnings: behind };
}
