import { sync } from "@peaks/sync";
import { nameSome } from "@peaks/text";
import { type HandlerOf, handler } from "../handler.js";

export const syncWithTeam: HandlerOf<typeof sync> = handler(sync, (data) => {
  const { remote, sent, received, diverged, omitted, codeFiles, leftOut } = data;
  const line = (label: string, ids: string[]): string | false =>
    ids.length > 0 && `  ${label.padEnd(9)} ${ids.join(", ")}`;
  return [
    sent.length + received.length > 0
      ? `Synced with ${remote}.`
      : `No request has news for ${remote}, or from it.`,
    line("sent", sent),
    codeFiles.length > 0 && line("with code", [nameSome(codeFiles)]),
    line("received", received),
    omitted > 0 && `  and ${omitted} more`,
    diverged.length > 0 &&
      `Another clone has also gone on with ${diverged.join(", ")}. Both are kept.`,
    ...leftOut.map(({ requestId, path, why }) => `Left out of ${requestId}: ${path}, as ${why}.`),
  ];
});
