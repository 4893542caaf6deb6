import { type ArchiveOptions, archiveChange } from "@peaks/openspec";
import type { Context } from "@peaks/runtime-fs";
import { type Reply, reply } from "../../shell/command.js";

export async function archive(
  ctx: Context,
  args: ArchiveOptions & { changeId: string },
): Promise<Reply> {
  return reply(await archiveChange(ctx, args.changeId, args), (data) => [
    `${data.applied ? "Archived" : "Would archive"} ${data.changeId} in ${data.to}`,
    ...data.specsUpdated.map((path) => `  ${path}`),
    data.specsUpdated.length > 0 &&
      `  ${Object.entries(data.totals)
        .map(([operation, amount]) => `${amount} ${operation}`)
        .join(", ")}`,
    data.waived && `  ${data.waived}`,
  ]);
}
