import { log as run } from "@peaks/workflow";
import type { HandlerOf } from "../command.js";
import { handler } from "../command.js";
import { aligned } from "../text.js";

export const log: HandlerOf<typeof run> = handler(run, ({ entries, omitted }) => [
  entries.length === 0 && "Nothing has happened yet.",
  omitted > 0 && `${omitted} earlier entries are left out (--all lists them)`,
  ...aligned(
    entries.map(({ at, requestId, kind, text }) => [
      at.slice(0, 19),
      requestId ?? "",
      kind,
      text.replace(/\s+/g, " "),
    ]),
  ),
]);
