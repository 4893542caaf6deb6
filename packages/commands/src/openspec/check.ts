import { resolve } from "node:path";
import type { RenderOptions, ValidateOptions } from "@peaks/openspec";
import { describeIssue, renderChange, validateChange } from "@peaks/openspec";
import type { Context } from "@peaks/runtime-fs";
import type { CliContext, Reply } from "../command.js";
import { reply } from "../command.js";

export function validate(ctx: Context, args: ValidateOptions & { changeId: string }): Reply {
  return reply(validateChange(ctx, args.changeId, args), ({ changeId, valid, issues, omitted }) => [
    valid && `${changeId} is valid.`,
    // INFO issues are also the report's warnings, which are printed anyway.
    ...issues
      .filter(({ level }) => level !== "INFO")
      .map((issue) => `  ${issue.level} ${describeIssue(issue)}`),
    omitted > 0 && `  and ${omitted} more (--all)`,
  ]);
}

export async function render(ctx: CliContext, args: RenderOptions): Promise<Reply> {
  const report = await renderChange(ctx, { ...args, request: resolve(ctx.cwd, args.request) });
  return reply(report, ({ applied, files, removed }) => [
    applied ? "Wrote" : "Would write",
    ...files.map((path) => `  ${path}`),
    removed.length > 0 && (applied ? "Removed" : "Would remove"),
    ...removed.map((path) => `  ${path}`),
  ]);
}
