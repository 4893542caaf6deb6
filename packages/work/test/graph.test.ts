import fc from "fast-check";
import { expect, test } from "vitest";
import { analyze, type GraphNode } from "../src/graph.js";

const graph = (needs: Record<string, string>): GraphNode[] =>
  Object.entries(needs).map(([id, letters]) => ({ id, needs: [...letters] }));

const anyGraph = fc
  .array(fc.array(fc.nat(7), { maxLength: 2 }), { minLength: 8, maxLength: 8 })
  .map((rows) => rows.map((needs, id) => ({ id: `${id}`, needs: needs.map(String) })));

function reaches(nodes: GraphNode[], from: string): Set<string> {
  const seen = new Set(nodes[Number(from)]!.needs);
  for (const id of seen) for (const need of nodes[Number(id)]!.needs) seen.add(need);
  return seen;
}

test("names each fault", () => {
  const nodes = [...graph({ a: "b", b: "a", c: "cz", d: "a" }), { id: "d", needs: [] }];
  expect(analyze(nodes).faults.map(({ message }) => message)).toEqual([
    "c needs z, which does not exist",
    "duplicate id d",
    "dependency cycle a → b → a",
    "dependency cycle c → c",
  ]);
});

test("a node is in a cycle exactly when it reaches itself, and other needs come first", () => {
  fc.assert(
    fc.property(anyGraph, (nodes) => {
      const { order, faults } = analyze(nodes);
      const cyclic = faults.flatMap(({ ids }) => ids);
      for (const { id, needs } of nodes) {
        expect(cyclic.includes(id)).toBe(reaches(nodes, id).has(id));
        for (const need of needs.filter((each) => !reaches(nodes, each).has(id))) {
          expect(order.indexOf(need)).toBeLessThan(order.indexOf(id));
        }
      }
    }),
  );
});

test("orders a chain of 50,000", () => {
  const chain = Array.from({ length: 50_000 }, (_, at) => ({ id: `${at}`, needs: [`${at + 1}`] }));
  expect(analyze(chain).order[0]).toBe("49999");
});
