import { landWork, listUnmerged } from "@peaks/work";
import { type Handler, type HandlerOf, handler, handlerOn } from "../handler.js";
import { problemLines } from "../text.js";

export const land: HandlerOf<typeof landWork> = handler(
  landWork,
  ({ target, landed, returned, refused, salvaged, targetPasses }) => [
    ...landed.map(({ id, commit }) => `${id} landed on ${target} as ${commit.slice(0, 7)}.`),
    ...returned.flatMap(({ id, cause }) => [
      `${id} is back at implement:`,
      ...problemLines([{ message: cause }]),
    ]),
    ...refused.flatMap(({ id, cause }) => [
      `${id} stays as it is:`,
      ...problemLines([{ message: cause }]),
    ]),
    salvaged.length > 0 &&
      `Ignored files of the removed worktrees are kept in ${salvaged.join(", ")}.`,
    targetPasses && `The checks have passed on ${target} as it is.`,
  ],
);

export const unmerged: Handler<{ group: string }> = handlerOn(
  "group",
  listUnmerged,
  (data, group) => {
    const ids = data.unmerged.map(({ id }) => id).join(", ");
    return ids
      ? [
          `Not on the target: ${ids}`,
          `\`peaks work land ${group}\` checks each with the target first. By hand, nothing does.`,
        ]
      : ["All finished work is merged."];
  },
);
