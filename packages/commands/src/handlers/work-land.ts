import { landWork, listUnmerged } from "@peaks/work";
import { type HandlerOf, handler, handlerOn, type On } from "../handler.js";
import { problemLines } from "../text.js";

function causeLines(what: string, { id, cause }: { id: string; cause: string }): string[] {
  return [`${id} ${what}:`, ...problemLines([{ message: cause }])];
}

export const land: HandlerOf<typeof landWork> = handler(landWork, (data) => [
  ...data.landed.map(
    ({ id, commit }) => `${id} landed on ${data.target} as ${commit.slice(0, 7)}.`,
  ),
  ...data.returned.flatMap((wd) => causeLines("is back at implement", wd)),
  ...data.refused.flatMap((wd) => causeLines("stays as it is", wd)),
  data.salvaged.length > 0 &&
    `Ignored files of the removed worktrees are kept in ${data.salvaged.join(", ")}.`,
  data.targetPasses && `The checks have passed on ${data.target} as it is.`,
  data.alreadyFailing.length > 0 &&
    `${data.target} has no new failure, but still fails as it did before: ${data.alreadyFailing.join(", ")}.`,
]);

export const unmerged: On<"group"> = handlerOn("group", listUnmerged, (data, group) => {
  const ids = data.unmerged.map(({ id }) => id).join(", ");
  const advice = `\`peaks work land ${group}\` checks each with the target first. By hand, nothing does.`;
  return ids ? [`Not on the target: ${ids}`, advice] : ["All finished work is merged."];
});
