import type { ValidateOptions } from "@peaks/openspec";
import { describeIssue, validateChange } from "@peaks/openspec";
import type { Context } from "@peaks/runtime-fs";
import type { Reply } from "../command.js";
import { reply } from "../command.js";

export function validate(ctx: Context, args: ValidateOptions & { changeId: string }): Reply {
  return reply(validateChange(ctx, args.changeId, args), ({ changeId, valid, issues, omitted }) => [
    valid && `${changeId} is valid.`,
    // The shell prints INFO issues, as they are also the report's warnings.
    ...issues
      .filter(({ level }) => level !== "INFO")
      .map((issue) => `  ${issue.level} ${describeIssue(issue)}`),
    omitted > 0 && `  and ${omitted} more (--all)`,
  ]);
}
