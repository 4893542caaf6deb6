import type { ArchiveOptions } from "@peaks/openspec";
import type { Context } from "@peaks/runtime-fs";
import { archiveLinkedChange } from "@peaks/workflow";
import { type Reply, reply } from "../../shell/command.js";

export async function archive(
  ctx: Context,
  args: ArchiveOptions & { changeId: string },
): Promise<Reply> {
  return reply(await archiveLinkedChange(ctx, args.changeId, args), (data) => [
    `${data.applied ? "Archived" : "Would archive"} ${data.changeId} in ${data.to}`,
    ...data.specsUpdated.map((path) => `  ${path}`),
    data.specsUpdated.length > 0 &&
      `  ${Object.entries(data.totals)
        .map(([operation, amount]) => `${amount} ${operation}`)
        .join(", ")}`,
    data.waived && `  ${data.waived}`,
  ]);
}
