import { listCheckpoints } from "@peaks/session";
import type { HandlerOf } from "../handler.js";
import { handler } from "../handler.js";
import { aligned, more } from "../text.js";

export const list: HandlerOf<typeof listCheckpoints> = handler(listCheckpoints, (data) => [
  data.checkpoints.length === 0 && "No checkpoints.",
  ...aligned(data.checkpoints, ({ path, reason, requestId, step, note }) => [
    path.slice(path.lastIndexOf("/") + 1),
    reason,
    [requestId, step].filter(Boolean).join(" at "),
    note.replace(/\s+/g, " "),
  ]),
  more(data.omitted),
]);
