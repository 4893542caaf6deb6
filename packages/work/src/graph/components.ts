/** Each node's id, and the ids that it needs. Every one of those is a key too. */
export type Needs = ReadonlyMap<string, readonly string[]>;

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
export function components(needs: Needs): string[][] {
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
