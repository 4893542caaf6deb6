import { addMemory } from "@peaks/memory";
import { folder } from "@peaks/testkit";
import { start } from "@peaks/workflow";
import { expect, test } from "vitest";
import { batchStatus } from "../src/dispatch/batch.js";
import { dispatch, reportDone } from "../src/dispatch/dispatch.js";

/** A project with a DAG: a letter for each node, and two for each edge. */
function withDag(nodes: string, edges: string[]) {
  const dag = {
    nodes: [...nodes].map((id) => ({ id, role: "rd", prompt: `Do ${id}` })),
    edges: edges.map(([from, to]) => ({ from, to })),
  };
  const app = folder({ "dag.json": JSON.stringify(dag) });
  return {
    app,
    send: async () => (await dispatch(app, { fromDag: "dag.json", batchId: "b" })).data.nodes,
    done: async (node: string, failed?: string) =>
      (await reportDone(app, { node, batchId: "b", failed })).data.freed,
  };
}

test("a diamond is handed out as its nodes finish, each once", async () => {
  const { app, send, done } = withDag("abcd", ["ab", "ac", "bd", "cd"]);
  expect(await send()).toEqual(["a"]);
  expect(await send()).toEqual([]);
  await expect(done("d")).rejects.toMatchObject({ code: "OUT_OF_ORDER" });
  await expect(done("z")).rejects.toMatchObject({ code: "NODE_NOT_FOUND" });
  expect(await done("a")).toEqual(["b", "c"]);
  expect(await done("a")).toEqual([]);
  expect((await Promise.all([done("b"), done("c")])).flat()).toEqual(["d"]);
  await done("d");
  expect(batchStatus(app, {}).data.complete).toBe(true);
});

test("with several requests open, a dispatch names them and its own flag", async () => {
  const { app, send } = withDag("a", []);
  for (const title of ["one", "two"]) await start(app, { title });
  await expect(send()).rejects.toMatchObject({
    code: "AMBIGUOUS_REQUEST",
    message: expect.stringMatching(/(one, two|two, one)\. Choose one with --request-id/),
  });
});

test("a standing rule reaches every prompt", async () => {
  const { app } = withDag("ab", []);
  await addMemory(app, {
    title: "Money is integer cents",
    kind: "rule",
    body: "Never use floats.",
  });
  const { toolCalls } = (await dispatch(app, { fromDag: "dag.json" })).data;
  expect(toolCalls.map((call) => JSON.stringify(call).includes("Money is integer cents"))).toEqual([
    true,
    true,
  ]);
});

test("a failure frees nothing, and is tried again by the next dispatch", async () => {
  const { app, send, done } = withDag("ab", ["ab"]);
  await send();
  expect(await done("a", "it crashed")).toEqual([]);
  expect(batchStatus(app, {}).data.nodes).toMatchObject([
    { reason: "it crashed" },
    { status: "waiting" },
  ]);
  expect(await send()).toEqual(["a"]);
});

test.each([
  ["ab", ["ab", "ba"], "cycle a → b → a"],
  ["aa", [], "duplicate id a"],
  ["a", ["za"], "a needs z"],
  ["a", ["az"], "an edge leads to z"],
])("the DAG %s with %j is refused", async (nodes, edges, cause) => {
  const { app, send } = withDag(nodes, edges);
  await expect(send()).rejects.toMatchObject({
    code: "INVALID_DAG",
    message: expect.stringContaining(cause),
  });
  expect(app.has(".peaks")).toBe(false);
});

test("one role twice gives two nodes, and no secret is stored", async () => {
  const app = folder();
  const secret = `ghp_${"a1".repeat(18)}`;
  const send = async () =>
    (await dispatch(app, { role: "qa", prompt: `Use ${secret}`, batchId: "b" })).data;
  expect(await send()).toMatchObject({ nodes: ["qa"], toolCall: { name: "Agent" } });
  expect((await send()).nodes).toEqual(["qa-2"]);
  expect(JSON.stringify(app.snapshot())).not.toContain(secret);
});
