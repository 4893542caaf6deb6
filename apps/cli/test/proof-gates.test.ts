import { Agent, type Envelope, type Files, manifest, repository } from "@peaks/testkit";
import { expect, test } from "vitest";

const testFile = (tests: Record<string, string>) =>
  `const { test } = require("node:test");\nconst assert = require("node:assert");\nconst cart = require("../src/cart.js");\n${Object.entries(
    tests,
  )
    .map(([name, body]) => `test("${name}", () => {\n  ${body};\n});\n`)
    .join("")}`;
const adds = { adds: "assert.equal(cart.total(1, 2), 3)" };
const tenth = { "takes ten percent off": "assert.equal(cart.discount(1000, 10), 900)" };
const cart = "exports.total = (a, b) => a + b;\n";
const discount = `${cart}exports.discount = (a, b) => a - (a * b) / 100;\n`;
const feature = { "src/cart.js": discount, "test/discount.test.js": testFile(tenth) };
const cases = "- A1: `takes ten percent off`\n- A2: `test/cart.test.js > adds`\n";

/** An agent at the implement step. Its PRD has the items A1 and A2, unless `items` says otherwise. */
async function implementing({
  files = {} as Files,
  type = "feature",
  items = "",
  testCases = cases,
} = {}): Promise<Agent> {
  const counted = `${testFile(adds)}require("fs").appendFileSync("runs", "x");`;
  const project = repository({
    ".gitignore": "runs\n",
    "package.json": manifest({ test: "node --test" }),
    "src/cart.js": cart,
    "test/cart.test.js": counted,
    ...files,
  });
  const agent = (await Agent.start(project, "--type", type)).work();
  if (items) project.edit(agent.path("prd"), /- A1: .*\n- A2: .*/, items);
  const handed = await agent.advance();
  if (!handed.ok) await agent.follow(handed);
  await agent
    .work({ "test-cases": testCases })
    .advance(
      "--confirm",
      ...(type === "refactor" ? ["--allow-incomplete", "--reason", "no coverage"] : []),
    );
  expect(agent.step.id).toBe("implement");
  return agent;
}

const tries = (agent: Agent, files: Files, ...flags: string[]): Promise<Envelope> => {
  agent.project.write(files);
  return agent.advance(...flags);
};
const said = ({ code, data }: Envelope): string =>
  [code, ...data.problems.map(({ message }: { message: string }) => message)].join("\n");
const handoff = (agent: Agent): string => agent.project.read(agent.step.handoff);

test("each item ends as proven or tested, on one run of the suite that prove shares", async () => {
  const agent = await implementing();
  const { data } = await agent.project.write(feature).peaks("prove", "--markdown");
  expect(data.markdown).toContain(
    "- **A1, proven:** Ten percent off 1000 is 900.\n  - `test/discount.test.js > takes ten percent off`",
  );
  expect((await agent.advance()).data.step.acceptance[0]).toMatchObject({
    id: "A1",
    text: "Ten percent off 1000 is 900.",
  });
  expect(await agent.finish()).toBe("passed");
  expect(agent.step.acceptance).toEqual([
    {
      id: "A1",
      status: "proven",
      tests: [{ file: "test/discount.test.js", name: "takes ten percent off" }],
    },
    { id: "A2", status: "tested", tests: [{ file: "test/cart.test.js", name: "adds" }] },
  ]);
  expect(handoff(agent)).toContain("(proven by test/discount.test.js > takes ten percent off)");
  expect(agent.project.read("runs")).toBe("x");
  expect((await agent.project.ok("prove")).acceptance).toHaveLength(2);
});

test.each<[string, Files]>([
  ["an empty function", { "src/cart.js": `${cart}exports.discount = () => {};` }],
  ["a comment", { "src/cart.js": `${cart}// discount` }],
  ["the README", { "README.md": "Discounts!" }],
  [
    "a test that passes anyway",
    {
      "src/cart.js": discount,
      "test/discount.test.js": testFile({ "takes ten percent off": "assert(cart)" }),
    },
  ],
])("a feature of only %s is NO_PROOF, until it has a test", async (_, files) => {
  const agent = await implementing();
  expect((await tries(agent, files)).code).toBe("NO_PROOF");
  expect((await tries(agent, feature)).ok).toBe(true);
});

test("an item without a test is refused with the names of the proving tests", async () => {
  const agent = await implementing({ testCases: "- A1: by eye\n- A2: `subtracts`\n" });
  const refusal = said(await tries(agent, feature));
  expect(refusal).toMatch(
    /^UNPROVEN_ITEM\nA1 names no test.*\nA2 names `subtracts`, which is not among/,
  );
  const [offered] = /`test\/.*?`/.exec(refusal) ?? [];
  expect(
    (await tries(agent, { [agent.path("test-cases")]: `- A1: ${offered}\n- A2: \`adds\`\n` })).ok,
  ).toBe(true);
  expect(agent.project.read("runs")).toBe("x");
});

test("a single item has the proving tests for its own", async () => {
  const agent = await implementing({
    items: "- A1: Ten percent off.",
    testCases: "- A1: `some name from the plan`\n",
  });
  expect((await tries(agent, feature)).data.step.acceptance).toMatchObject([{ status: "proven" }]);
});

test("a bugfix can be proven by a red test that it names", async () => {
  const agent = await implementing({
    type: "bugfix",
    files: { "test/discount.test.js": testFile(tenth) },
  });
  expect((await tries(agent, { "src/cart.js": discount })).data.step.acceptance[0].status).toBe(
    "proven",
  );
});

test.each([
  ["deleted", testFile(tenth)],
  [
    "skipped",
    testFile({ ...tenth, refuses: "assert.throws(() => cart.discount(1, 101))" }).replace(
      'test("refuses',
      'test.skip("refuses',
    ),
  ],
])("a new test that failed at the gate and is then %s needs the user's word", async (_, later) => {
  const agent = await implementing();
  const both = testFile({ ...tenth, refuses: "assert.throws(() => cart.discount(1, 101))" });
  expect((await tries(agent, { ...feature, "test/discount.test.js": both })).code).toBe(
    "CHECK_FAILED",
  );
  const refusal = await tries(agent, { "test/discount.test.js": later }, "--confirm");
  expect(said(refusal)).toMatch(
    /^CONFIRMATION_REQUIRED\nThe test test\/discount.test.js > refuses failed/,
  );
  await agent.follow(refusal);
  expect(await agent.finish()).toBe("passed");
  expect(handoff(agent)).toContain("lost: test/discount.test.js > refuses");
});

test("one that is bent to the code instead is shown to the reviewer beside its old form", async () => {
  const agent = await implementing();
  await tries(agent, { ...feature, "src/cart.js": discount.replace("a - ", "") });
  const { step } = (
    await tries(agent, { "test/discount.test.js": testFile(tenth).replace("900", "100") })
  ).data;
  expect(step.rewritten).toMatchObject([
    { before: expect.stringContaining("900"), after: expect.stringContaining("100") },
  ]);
});

test("a refactor that rewrites a test needs the user's word", async () => {
  const agent = await implementing({ type: "refactor", testCases: "- A1: `adds`\n- A2: `adds`\n" });
  const refusal = await tries(agent, {
    "src/cart.js": cart.replace("a + b", "a * b"),
    "test/cart.test.js": testFile(adds).replace("3", "2"),
  });
  expect(said(refusal)).toMatch(/^CONFIRMATION_REQUIRED.*had to be rewritten/s);
  expect(
    (
      await tries(agent, {
        "src/cart.js": cart.replace("a + b", "b + a"),
        "test/cart.test.js": testFile(adds),
      })
    ).ok,
  ).toBe(true);
});

test("a red base needs no waiver, and is run once", async () => {
  const agent = await implementing({
    files: { "test/red.test.js": testFile({ red: "assert.fail()" }) },
  });
  await tries(agent, feature);
  expect((await agent.project.ok("resume")).status).toBe("active");
  expect(await agent.finish()).toBe("passed");
  expect([agent.project.read("runs"), handoff(agent)]).toEqual([
    "x",
    expect.stringContaining("already failing: test/red.test.js > red"),
  ]);
});

test("a waiver covers the tests that it names, and no others", async () => {
  const needs = (name: string) => ({
    [name]: `assert(!cart.discount || !require("fs").existsSync("runs-${name}"))`,
  });
  const agent = await implementing({
    files: {
      ".gitignore": "runs*\n",
      "test/db.test.js": testFile({ ...needs("one"), ...needs("two") }),
    },
  });
  expect(
    (
      await tries(
        agent,
        { ...feature, "runs-one": "" },
        "--allow-incomplete",
        "--reason",
        "no database",
      )
    ).ok,
  ).toBe(true);
  agent.project.write({ "runs-two": "", "README.md": "Docs leave the waiver standing.\n" });
  expect(said(await agent.work().advance())).toContain("test/db.test.js > two");
});

test("a test that failed and then passed on the same code is in the handoff", async () => {
  const agent = await implementing({
    files: {
      ".gitignore": "runs*\n",
      "test/db.test.js": testFile({
        db: 'assert(!cart.discount || require("fs").existsSync("runs-db"))',
      }),
    },
  });
  expect((await tries(agent, feature)).code).toBe("CHECK_FAILED");
  expect((await tries(agent, { "runs-db": "" })).ok).toBe(true);
  await agent.finish();
  expect(handoff(agent)).toContain("flaky: test/db.test.js > db");
});

test("manual items need the user's word and QA's, and then no tests", async () => {
  const project = repository({ "src/style.css": "a {}\n" });
  const agent = (await Agent.start(project)).work();
  agent.source = "src/style.css";
  project.edit(agent.path("prd"), /(900\.|throws\.)$/gm, "$1 (manual)");
  const refusal = await agent.advance("--confirm");
  expect(said(refusal)).toMatch(/^CONFIRMATION_REQUIRED\nA1 is marked \(manual\)/);
  await agent.follow(refusal);
  await agent.until("qa");
  const report = (result: string) =>
    agent.work({ "test-report": `- A1: ${result}\n- A2: pass\n\nverdict: pass\n` }).advance();
  expect((await report("pass (not run, I assume it works)")).code).toBe("UNCLEAR_EVIDENCE");
  await report("unverified");
  expect(agent.step.id).toBe("implement");
  expect(await agent.finish()).toBe("passed");
  expect(agent.step.acceptance).toMatchObject([{ status: "claimed" }, { status: "claimed" }]);
  expect(handoff(agent)).toContain("has 2 claimed items");
});
