import { nameSome } from "@peaks/text";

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

/** Each node's id, and the ids that it needs. Every one of those is a key too. */
type Needs = ReadonlyMap<string, readonly string[]>;

interface Visit {
  id: string;
  /** Its place on the stack of nodes that belong to no component yet. */
  place: number;
  /** The lowest such place that it can reach. */
  low: number;
  next: number;
}

/**
 * The sets of nodes that can all reach each other, each after those it needs. This is Tarjan's
 * algorithm, without recursion so that a long chain cannot overflow the call stack.
 */
function components(needs: Needs): string[][] {
  const found: string[][] = [];
  const places = new Map<string, number>();
  const open: string[] = [];
  const path: Visit[] = [];
  const enter = (id: string): void => {
    const place = open.push(id) - 1;
    places.set(id, place);
    path.push({ id, place, low: place, next: 0 });
  };
  const leave = ({ place, low }: Visit): void => {
    path.pop();
    const parent = path.at(-1);
    if (parent) parent.low = Math.min(parent.low, low);
    if (low < place) return;
    const members = open.splice(place);
    for (const id of members) places.set(id, Number.POSITIVE_INFINITY);
    found.push(members);
  };
  for (const start of needs.keys()) {
    if (!places.has(start)) enter(start);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const need = needs.get(visit.id)?.[visit.next++];
      if (need === undefined) leave(visit);
      else if (!places.has(need)) enter(need);
      else visit.low = Math.min(visit.low, places.get(need) ?? visit.low);
    }
  }
  return found;
}

const MAX_NAMED = 12;

function describeCycle(ids: readonly string[], needs: Needs): string {
  const isRing = ids.every((id, at) => needs.get(id)?.includes(ids[(at + 1) % ids.length] ?? ""));
  if (isRing && ids.length <= MAX_NAMED) return `dependency cycle ${[...ids, ids[0]].join(" → ")}`;
  return `dependency cycle among ${nameSome(ids, MAX_NAMED)}`;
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
    const present = node.needs.filter((need) => known.has(need));
    needs.set(id, needs.get(id)?.concat(present) ?? present);
    if (present.length === node.needs.length) continue;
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
