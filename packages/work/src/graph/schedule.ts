import type { GraphNode } from "./analyze.js";

export interface Progress {
  done: ReadonlySet<string>;
  running: ReadonlySet<string>;
  /** How many may run at once. */
  cap?: number;
}

/** The nodes that may start now, in the order given: their needs are done and there is room. */
export function startable<Node extends GraphNode>(
  nodes: readonly Node[],
  { done, running, cap = Number.POSITIVE_INFINITY }: Progress,
): Node[] {
  return nodes
    .filter(({ id }) => !done.has(id) && !running.has(id))
    .filter(({ needs }) => needs.every((need) => done.has(need)))
    .slice(0, Math.max(0, cap - running.size));
}
