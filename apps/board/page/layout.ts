export const NODE = { width: 184, height: 52 };

export interface Point {
  x: number;
  y: number;
}

/** What a drawing depends on: each node's id and the ids that it needs. */
export type Shape = [id: string, needs: readonly string[]][];

export interface Layout {
  width: number;
  height: number;
  /** Each node's centre, by id. */
  nodes: Map<string, Point>;
  edges: { from: string; to: string; points: Point[] }[];
}
