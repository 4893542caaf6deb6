import { resolve } from "node:path";
import type { RenderOptions } from "@peaks/openspec";
import { renderChange } from "@peaks/openspec";
import type { CliContext, Reply } from "../command.js";
import { reply } from "../command.js";

export async function render(ctx: CliContext, args: RenderOptions): Promise<Reply> {
  const report = await renderChange(ctx, { ...args, request: resolve(ctx.cwd, args.request) });
  return reply(report, ({ applied, files, removed }) => [
    applied ? "Wrote" : "Would write",
    ...files.map((path) => `  ${path}`),
    removed.length > 0 && (applied ? "Removed" : "Would remove"),
    ...removed.map((path) => `  ${path}`),
  ]);
}
