import { steps } from "@peaks/gates";
import { attempt, PeaksError, parseData, parseId, parseJson, requireText } from "@peaks/runtime-fs";
import * as v from "valibot";
import { analyze, type GraphNode } from "../graph.js";

const text = v.optional(v.string());

const Dag = v.object({
  /** The request and step that `build-dag` made it for. */
  rid: text,
  step: v.optional(v.picklist(steps)),
  nodes: v.array(v.object({ id: v.string(), role: v.string(), label: text, prompt: text })),
  /** `from` runs first. */
  edges: v.optional(v.array(v.object({ from: v.string(), to: v.string() })), []),
});

export type Dag = v.InferOutput<typeof Dag>;
export type DagNode = Dag["nodes"][number] & GraphNode;

const Envelope = v.object({ ok: v.boolean(), message: text, data: v.unknown() });

function invalid(causes: readonly string[]): PeaksError {
  const message = `Nothing was dispatched: ${causes.join("; ")}`;
  return new PeaksError("INVALID_DAG", message, { data: { causes } });
}

/** The DAG in a file that holds it bare, or as `build-dag` printed it. */
export function readDag(root: string, path: string): Dag {
  const dag = attempt(() => {
    const saved = parseJson(path, v.unknown(), requireText(root, path));
    if (!v.is(Envelope, saved)) return parseData(path, Dag, saved);
    if (!saved.ok) throw invalid([`${path} holds a failure: ${saved.message}`]);
    return parseData(path, Dag, saved.data);
  });
  if (!(dag instanceof PeaksError)) return dag;
  throw dag.code === "DAMAGED_FILE" ? invalid([dag.message]) : dag;
}

/** A DAG's nodes, each with those that it needs. Every cycle, duplicate and unknown node is named. */
export function checkedNodes({ nodes, edges }: Dag): DagNode[] {
  const needs = new Map(nodes.map(({ id }): [string, string[]] => [parseId(id, "node id"), []]));
  const causes: string[] = [];
  for (const { from, to } of edges) {
    if (!needs.get(to)?.push(from)) causes.push(`an edge leads to ${to}, which does not exist`);
  }
  for (const { role } of nodes) parseId(role, "role");
  const linked = nodes.map((node) => ({ ...node, needs: needs.get(node.id) ?? [] }));
  causes.push(...analyze(linked).faults.map(({ message }) => message));
  if (causes.length > 0) throw invalid(causes);
  return linked;
}
