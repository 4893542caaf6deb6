// Laying out hundreds of nodes takes long enough to freeze a page, so a worker does it.
import { Graph, layout } from "@dagrejs/dagre";

export type Point = { x: number; y: number };
type Size = { width: number; height: number };

/** What a drawing depends on: each node's size, and the ids of those that it needs. */
export type Shape = (Size & { id: string; needs: readonly string[] })[];

export interface Layout extends Size {
  /** Each node's centre, by id. */
  nodes: Map<string, Point>;
  edges: { from: string; to: string; points: Point[] }[];
}

function arrange(nodes: Shape): Layout {
  const graph = new Graph().setGraph({
    rankdir: "LR",
    // The default ranker gives shorter edges, but takes seconds over a large, dense graph.
    ranker: nodes.length > 100 ? "tight-tree" : "network-simplex",
    nodesep: 14,
    ranksep: 44,
    marginx: 4,
    marginy: 4,
  });
  for (const { id, width, height } of nodes) graph.setNode(id, { width, height });
  // dagre stacks siblings in the reverse of the order in which it gets their edges.
  for (const { id, needs } of nodes.toReversed())
    for (const need of needs) if (graph.hasNode(need)) graph.setEdge(need, id, {});
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    nodes: new Map(nodes.map(({ id }) => [id, graph.node(id)])),
    edges: graph
      .edges()
      .map((edge) => ({ from: edge.v, to: edge.w, points: graph.edge(edge).points })),
  };
}

addEventListener("message", ({ data }: MessageEvent<Shape>) => postMessage(arrange(data)));
