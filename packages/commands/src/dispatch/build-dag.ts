import { buildDag } from "@peaks/work";
import { handler } from "../command.js";

export const build = handler(buildDag, ({ rid, step, nodes, path }) => [
  nodes.length > 0 ? `${rid}: side by side at ${step}` : `${rid}: no sub-agents at ${step}`,
  ...nodes.map(({ id, label }) => `  ${id.padEnd(16)} ${label}`),
  `  wrote ${path}`,
]);
