import type { Subject } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import type { Addition } from "@peaks/workflow";
import { homeOf } from "../home.js";
import { readMemory } from "../memory.js";
import { bringCode } from "./code.js";
import { fileOf } from "./local.js";
import { earlierParcels } from "./trade.js";

/** Brings a request's uncommitted code, if the last sync has fetched its latest. It uses no network. */
export function acceptCode(ctx: Context, { request, tree }: Subject): Addition | undefined {
  const id = readMemory(homeOf(ctx)).requests[fileOf(request)]?.id;
  const code = id ? earlierParcels(ctx, [id]).get(id)?.code : undefined;
  if (!tree || !code || code.change !== request.state.observed?.change) return undefined;
  return { data: { brought: bringCode(tree, code) } };
}
