import { buildDag as run } from "@peaks/work";
import type { HandlerOf } from "../command.js";
import { handler } from "../command.js";

export const buildDag: HandlerOf<typeof run> = handler(run, ({ rid, step, nodes, path }) => [
  nodes.length > 0 ? `${rid}: side by side at ${step}` : `${rid}: no sub-agents at ${step}`,
  ...nodes.map(({ id, label }) => `  ${id.padEnd(16)} ${label}`),
  `  wrote ${path}`,
]);
