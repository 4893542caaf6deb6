import type { Needs } from "./components.js";
import { components } from "./components.js";

export interface GraphNode {
  id: string;
  /** The nodes that run before this one. */
  needs: readonly string[];
}

export interface Fault {
  kind: "duplicate" | "unknown" | "cycle";
  /** The nodes that have the fault. */
  ids: string[];
  /** For `unknown`, the id that no node has. */
  missing?: string;
  message: string;
}

const MAX_NAMED = 12;

function describeCycle(ids: readonly string[], needs: Needs): string {
  const isRing = ids.every((id, at) => needs.get(id)?.includes(ids[(at + 1) % ids.length] ?? ""));
  if (isRing && ids.length <= MAX_NAMED) return `dependency cycle ${[...ids, ids[0]].join(" → ")}`;
  const rest = ids.length > MAX_NAMED ? ` and ${ids.length - MAX_NAMED} more` : "";
  return `dependency cycle among ${ids.slice(0, MAX_NAMED).join(", ")}${rest}`;
}

/** Every fault of a graph, and its ids in an order where, cycles aside, needs come first. */
export function analyze(nodes: readonly GraphNode[]): { order: string[]; faults: Fault[] } {
  const known = new Set(nodes.map(({ id }) => id));
  const needs = new Map<string, string[]>();
  const duplicates = new Set<string>();
  const faults: Fault[] = [];
  for (const node of nodes) {
    const { id } = node;
    if (needs.has(id)) duplicates.add(id);
    needs.set(id, [...(needs.get(id) ?? []), ...node.needs.filter((need) => known.has(need))]);
    for (const missing of new Set(node.needs.filter((need) => !known.has(need)))) {
      const message = `${id} needs ${missing}, which does not exist`;
      faults.push({ kind: "unknown", ids: [id], missing, message });
    }
  }
  for (const id of duplicates) {
    faults.push({ kind: "duplicate", ids: [id], message: `duplicate id ${id}` });
  }
  const parts = components(needs);
  for (const ids of parts) {
    if (ids.length > 1 || ids.some((id) => needs.get(id)?.includes(id))) {
      faults.push({ kind: "cycle", ids, message: describeCycle(ids, needs) });
    }
  }
  return { order: parts.flat(), faults };
}
