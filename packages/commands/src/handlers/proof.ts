import { describeReason, route } from "@peaks/gates";
import type { RequestType } from "@peaks/gates/documents";
import {
  aggregate,
  boundary,
  checkSlice,
  impact,
  retention,
  typeSanity,
  validate,
  verifyPipeline,
} from "@peaks/workflow";
import { type Handler, type HandlerOf, handler } from "../handler.js";
import { aligned, more, problemLines } from "../text.js";

export const slice: HandlerOf<typeof checkSlice> = handler(checkSlice, (data) => [
  data.boundaryReady && `${data.requestId} is ready for QA.`,
  ...aligned(data.stages, ({ name, status }) => [`  ${name}`, status]),
  ...problemLines(data.problems),
]);

export const pipeline: HandlerOf<typeof verifyPipeline> = handler(verifyPipeline, (data) => [
  data.complete && `${data.requestId} has passed every gate.`,
  ...problemLines(data.violations),
  ...data.bypasses.map((bypass) => `  waived: ${bypass}`),
]);

export const showRoute: Handler<{ type: RequestType; mode?: "solo" | "team" }> = handler(
  (_, { type, mode = "solo" }) => ({ data: { type, mode, steps: route(type, mode) } }),
  ({ steps }) =>
    aligned(steps, ({ id, role, handoverFrom, evidence }) => [
      id,
      handoverFrom ? `${handoverFrom} → ${role}` : role,
      evidence.join(", "),
    ]),
);

export const verdict: HandlerOf<typeof aggregate> = handler(aggregate, (data) => [
  `${data.requestId}: ${data.verdict}`,
  ...data.reasons.map((reason) => `  - ${describeReason(reason)}`),
  more(data.omitted),
]);

export const sanity: HandlerOf<typeof typeSanity> = handler(typeSanity, (data) => [
  data.consistent && `The type ${data.type} fits. ${data.rationale}`,
]);

const fileLines = (files: string[], omitted: number, path: string): string[] => [
  ...files.map((file) => `  ${file}`),
  `${omitted > 0 ? `${omitted} more are` : "Recorded"} in ${path}`,
];

export const showImpact: HandlerOf<typeof impact> = handler(impact, (data) => [
  `${data.changeId}: ${data.risk} risk${data.modules.length > 0 ? `, in ${data.modules.join(", ")}` : ""}`,
  ...data.riskFactors.map((factor) => `  - ${factor}`),
  ...fileLines(data.changedFiles, data.omitted, data.path),
]);

export const showRetention: HandlerOf<typeof retention> = handler(retention, (data) => [
  `${data.sliceId}: ${data.retained.length} kept, listed in ${data.path}`,
  ...data.excluded.map(({ path, reason }) => `  left out ${path}: ${reason}`),
]);

export const showBoundary: HandlerOf<typeof boundary> = handler(boundary, (data) => [
  data.message,
  data.rollbackPoint && `Roll back to ${data.rollbackPoint.slice(0, 12)}`,
  ...fileLines(data.files, data.omitted, data.path),
]);

export const showValidity: HandlerOf<typeof validate> = handler(validate, (data) => [
  data.valid && `The record of ${data.sliceId} is whole.`,
]);
