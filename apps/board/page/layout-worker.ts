// Laying out hundreds of nodes takes long enough to freeze a page, so a worker does it.
import { Graph, layout } from "@dagrejs/dagre";
import type { Layout, Shape } from "./layout.js";
import { NODE } from "./layout.js";

function arrange(shape: Shape): Layout {
  const graph = new Graph().setGraph({
    rankdir: "LR",
    // The default ranker gives shorter edges, but takes seconds over a large, dense graph.
    ranker: shape.length > 100 ? "tight-tree" : "network-simplex",
    nodesep: 14,
    ranksep: 44,
    marginx: 4,
    marginy: 4,
  });
  for (const [id] of shape) graph.setNode(id, { ...NODE });
  // dagre stacks siblings in the reverse of the order in which it gets their edges.
  for (const [id, needs] of shape.toReversed())
    for (const need of needs) if (graph.hasNode(need)) graph.setEdge(need, id, {});
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    nodes: new Map(shape.map(([id]) => [id, graph.node(id)])),
    edges: graph
      .edges()
      .map((edge) => ({ from: edge.v, to: edge.w, points: graph.edge(edge).points })),
  };
}

addEventListener("message", ({ data }: MessageEvent<Shape>) => postMessage(arrange(data)));
