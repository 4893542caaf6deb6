import type { ArchiveOptions } from "@peaks/openspec";
import { archiveChange } from "@peaks/openspec";
import type { Context } from "@peaks/runtime-fs";
import { unfinishedRequests } from "@peaks/workflow";
import type { Reply } from "../command.js";
import { reply } from "../command.js";

export async function archive(
  ctx: Context,
  args: ArchiveOptions & { changeId: string },
): Promise<Reply> {
  const unfinished = await unfinishedRequests(ctx, args.changeId);
  return reply(await archiveChange(ctx, args.changeId, { ...args, unfinished }), (data) => [
    `${data.applied ? "Archived" : "Would archive"} ${data.changeId} in ${data.to}`,
    ...data.specsUpdated.map((path) => `  ${path}`),
    data.specsUpdated.length > 0 &&
      `  ${Object.entries(data.totals)
        .map(([operation, amount]) => `${amount} ${operation}`)
        .join(", ")}`,
    data.waived && `  ${data.waived}`,
  ]);
}
