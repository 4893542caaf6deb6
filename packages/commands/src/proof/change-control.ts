import { boundary, impact, retention, validate } from "@peaks/workflow";
import type { HandlerOf } from "../command.js";
import { handler } from "../command.js";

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
