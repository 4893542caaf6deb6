import { start as run } from "@peaks/workflow";
import { type HandlerOf, reply } from "../handler.js";
import { stepText } from "../step-text.js";

export const start: HandlerOf<typeof run> = async (ctx, args) => {
  const report = await run(ctx, args);
  const isOffered = report.nextActions?.some((next) => String(next) === "peaks openspec opt-in");
  return reply(report, (data) => [
    ...stepText(data),
    isOffered &&
      "  OpenSpec is a question for the user, at the end. The work does not wait for it.",
  ]);
};
