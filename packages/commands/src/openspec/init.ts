import { initOpenSpec } from "@peaks/openspec";
import type { Context } from "@peaks/runtime-fs";
import type { Reply } from "../command.js";
import { reply } from "../command.js";

export function init(ctx: Context, args: { apply: boolean }): Reply {
  return reply(initOpenSpec(ctx, args), ({ applied, files }) => {
    if (files.length === 0) return ["openspec/ is already set up."];
    return [applied ? "Wrote" : "Would write", ...files.map((path) => `  ${path}`)];
  });
}
