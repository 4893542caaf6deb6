import { checkSlice, verifyPipeline } from "@peaks/workflow";
import type { HandlerOf } from "../command.js";
import { handler } from "../command.js";
import { aligned, problemLines } from "../text.js";

export const slice: HandlerOf<typeof checkSlice> = handler(checkSlice, (data) => [
  data.boundaryReady && `${data.requestId} is ready for QA.`,
  ...aligned(data.stages.map(({ name, status }) => [`  ${name}`, status])),
  ...problemLines(data.problems),
]);

export const pipeline: HandlerOf<typeof verifyPipeline> = handler(verifyPipeline, (data) => [
  data.complete && `${data.requestId} has passed every gate.`,
  ...problemLines(data.violations),
  ...data.bypasses.map((bypass) => `  waived: ${bypass}`),
]);
