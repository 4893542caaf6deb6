import type { Context } from "@peaks/runtime-fs";
import { listCheckpoints } from "@peaks/session";
import type { Reply } from "../command.js";
import { reply } from "../command.js";
import { aligned, more } from "../text.js";

export function list(ctx: Context, args: Parameters<typeof listCheckpoints>[1]): Reply {
  return reply(listCheckpoints(ctx, args), ({ checkpoints, omitted }) => [
    checkpoints.length === 0 && "No checkpoints.",
    ...aligned(
      checkpoints.map(({ path, reason, requestId, step, note }) => [
        path.slice(path.lastIndexOf("/") + 1),
        reason,
        [requestId, step].filter(Boolean).join(" at "),
        note.replace(/\s+/g, " "),
      ]),
    ),
    more(omitted),
  ]);
}
