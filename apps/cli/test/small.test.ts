import {
  Agent,
  type Files,
  folder,
  manifest,
  type Project,
  repository,
  shop,
} from "@peaks/testkit";
import { expect, test } from "vitest";

const testFile = (name: string, call: string, expected: number) =>
  `require("node:test")("${name}", () => {\n  require("node:assert").equal(require("../src/cart.js").${call}, ${expected});\n});\n`;
const cart = "exports.total = (a, b) => a + b;\n";
const feature = {
  "src/cart.js": `${cart}exports.half = (a) => a / 2;\n`,
  "test/half.test.js": testFile("halves", "half(4)", 2),
};
const nodeShop = (files: Files = {}) =>
  repository({
    "package.json": manifest({ test: "node --test" }),
    "src/cart.js": cart,
    "test/cart.test.js": testFile("adds", "total(1, 2)", 3),
    ...files,
  });

async function implementing(project = nodeShop(), items = "- A1: Half of 4 is 2."): Promise<Agent> {
  const agent = (await Agent.start(project, "--small")).work();
  project.edit(agent.path("prd"), /- A1: .*\n- A2: .*/, items);
  const handed = await agent.advance();
  if (!handed.ok) await agent.follow(handed);
  expect(agent.step.id).toBe("implement");
  return agent;
}

test("a small request takes two documents and the whole proof", async () => {
  const agent = await implementing();
  const { project } = agent;
  project.write({ "src/cart.js": feature["src/cart.js"] });
  expect((await agent.advance()).code).toBe("NO_PROOF");
  project.write(feature);
  await agent.advance();
  expect(agent.step.write.map(({ evidence }) => evidence)).toEqual(["code-review"]);
  const closing = await agent
    .work({ "code-review": "- [MED] total ignores NaN\n\nverdict: pass" })
    .advance();
  expect(project.read(agent.step.handoff)).toContain(
    "## Open findings\n\n- [MED] total ignores NaN",
  );
  expect(closing).toMatchObject({
    data: { step: { outcome: "passed", acceptance: [{ id: "A1", status: "proven" }] } },
    nextActions: [],
  });
  expect(Object.keys(agent.paths)).toEqual(["prd", "code-review"]);
  expect((await project.peaks("workflow", "verify-pipeline", "--rid", agent.rid)).ok).toBe(true);
});

test.each<[string, Files]>([
  ["82 lines of source", { "src/table.js": "exports.a = 1;\n".repeat(81) }],
  ["src/signIn.js may bear on sign-in", { "src/signIn.js": "exports.a = 1;\n" }],
  [
    "a dependency in package.json",
    { "package.json": manifest({ test: "node --test" }, { overrides: { a: "1" } }) },
  ],
])("it grows by itself, and can be finished: %s", async (why, files) => {
  const agent = await implementing();
  agent.project.write({ ...feature, ...files });
  const grown = await agent.advance();
  expect([grown.ok, agent.step.id]).toEqual([true, "plan"]);
  expect(grown.warnings.join()).toContain(why);
  await agent.work({ "test-cases": "- A1: `halves`\n" }).advance();
  await agent.advance();
  expect([agent.step.id, agent.step.write.length]).toEqual(["review", 3]);
  expect(await agent.finish()).toBe("passed");
});

test("code that is added after its review is measured too", async () => {
  const agent = await implementing();
  agent.project.write(feature);
  await agent.advance();
  agent.project.write({ "src/payment.js": "exports.a = 1;\n" });
  await agent.work().advance();
  expect(agent.step.id).toBe("plan");
});

test("its review answers for a manual item", async () => {
  const agent = await implementing(
    nodeShop(),
    "- A1: Half of 4 is 2.\n- A2: It looks right. (manual)",
  );
  agent.project
    .edit(agent.path("prd"), "## Test cases\n", "## Test cases\n\n- A1: `halves`\n")
    .write(feature);
  await agent.advance();
  expect(
    (await agent.work({ "code-review": "verdict: pass" }).advance()).data.problems[0].message,
  ).toContain("no result for A2");
  expect(
    (await agent.work({ "code-review": "- A2: fail — it is askew\n\nverdict: pass" }).advance())
      .data.step?.outcome,
  ).toBeUndefined();
});

test.each([
  [shop, ["--mode", "strict"], "strict mode"],
  [shop, ["--type", "refactor"], "only a feature or a bugfix"],
  [() => nodeShop({ ".peaks/config.json": '{"smallLines": 0}' }), [], "smallLines is 0"],
])("where there are none, it starts as a full request: %#", async (project, flags, why) => {
  expect((await project().peaks("start", "Halve", "--small", ...flags)).warnings.join()).toContain(
    why,
  );
});

test("an unclear line is refused by its number, at no cost, and rewording it is enough", async () => {
  const agent = await (await Agent.start(shop())).until("qa");
  for (const [evidence, text, line] of [
    ["security-findings", "Tried it.\n\nOne critical hole remains.\n\nverdict: pass\n", 3],
    ["security-findings", "- [CRITICAL] the key is logged\n\nverdict: pass\n", 1],
    ["test-report", "- A1: pass\n- A2: pass (not tested)\n\nverdict: pass\n", 2],
  ] as const) {
    expect(await agent.work({ [evidence]: text }).advance()).toMatchObject({
      code: "UNCLEAR_EVIDENCE",
      data: { problems: [{ path: agent.path(evidence), line }] },
    });
  }
  expect(await agent.project.ok("resume")).toMatchObject({
    step: "qa",
    refusal: expect.stringContaining("UNCLEAR"),
  });
  await agent
    .work({ "security-findings": "Tried it. CRITICAL: 0 findings\n\nverdict: pass\n" })
    .advance();
  expect(agent.step.outcome).toBe("passed");
  expect(agent.project.read(agent.step.handoff)).toMatch(/repair cycles: 0/i);
});

const useTool = (project: Project, tool_name: string, tool_input: object, tool_response?: object) =>
  project.cli(
    ["hook", "post-tool-use", "--agent", "claude"],
    JSON.stringify({ session_id: "one", cwd: project.root, tool_name, tool_input, tool_response }),
  );

test("the briefing says what is left, and runs nothing", async () => {
  const project = nodeShop().withEnv({ CLAUDE_CODE_SESSION_ID: "one", HOME: folder().root });
  const agent = await (await Agent.start(project)).until("plan");
  await agent
    .work({
      plan: "Halve.\n\n## Scope\n\n- `src/cart.js`\n- `src/print.js`\n",
      "test-cases": "- A1: `halves`\n- A2: `prints`\n",
    })
    .advance();
  const todos = [
    { content: "Write half", status: "completed" },
    { content: "Print the half", status: "in_progress" },
  ];
  await useTool(project, "TodoWrite", { todos });
  await useTool(project, "TaskCreate", {}, { task: { id: "1", subject: "Tell the README" } });
  await useTool(project, "TaskCreate", {}, { task: { id: "2", subject: "Done soon" } });
  await useTool(project, "TaskUpdate", { taskId: "2", status: "completed" });
  project.write({ ...feature, "src/cart.js": `${cart}exports.half = (a) => a;\n` });
  const left = async () => (await project.window("two").ok("resume")).left;
  expect(await left()).toEqual({
    items: { A1: "written", A2: "to write" },
    untouched: ["src/print.js"],
  });

  expect((await agent.advance()).code).toBe("CHECK_FAILED");
  const before = project.snapshot();
  const { stdout } = await project.window("two").cli(["resume"]);
  expect(stdout).toMatch(/failing: A1; to write: A2/);
  expect(stdout).toMatch(/Print the half \(begun\).*Tell the README/s);
  expect(stdout).not.toMatch(/Write half|Done soon/);
  expect(Buffer.byteLength(stdout)).toBeLessThan(1500);
  expect(project.snapshot()).toEqual(before);
});
