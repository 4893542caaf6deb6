import { Agent, type Files, shop } from "@peaks/testkit";
import { expect, test } from "vitest";

const lcov = (file: string, hit: number, total: number) =>
  `SF:${file}\nLF:${total}\nLH:${hit}\nend_of_record\n`;

/** A shop whose coverage check publishes the report in `test/lcov`. */
function covered(
  report: string,
  files: Files = {},
  coverage = "mkdir -p coverage && cp test/lcov coverage/lcov.info",
) {
  return shop({
    ".gitignore": "runs\ncoverage\n",
    ".peaks/config.json": JSON.stringify({ checks: { test: "sh test/run.sh", coverage } }),
    "test/lcov": report,
    ...files,
  });
}

const atPlan = async (project = covered(lcov("src/cart.js", 19, 20)), id = "tidy") =>
  (await (await Agent.start(project, "--type", "refactor", "--id", id)).until("plan")).work();

test("a refactor needs coverage of its scope and the user's word, once", async () => {
  const agent = await atPlan(covered(lcov("src/cart.js", 18, 20) + lcov("src/other.js", 900, 900)));
  const refusal = await agent.advance();
  expect(refusal.data.problems).toMatchObject([
    { code: "COVERAGE_LOW", message: expect.stringContaining("90%") },
    { code: "CONFIRMATION_REQUIRED" },
  ]);
  agent.project.write({ "test/lcov": lcov("src/cart.js", 19, 20) + lcov("src/other.js", 0, 900) });
  await agent.follow(refusal);
  agent.project.write({ "test/lcov": lcov("src/cart.js", 0, 20) });
  expect(await agent.finish()).toBe("passed");
});

test.each([
  ["a file in scope that no test loads", covered.bind(null, lcov("src/other.js", 9, 9))],
  [
    "a report that the check did not write",
    () => covered("", { "coverage/lcov.info": lcov("src/cart.js", 9, 9) }, "true"),
  ],
  ["no coverage check", () => shop()],
])("%s is no coverage", async (_, make) => {
  expect((await (await atPlan(make())).advance("--confirm")).code).toBe("COVERAGE_LOW");
});

test("a scope that matches no file is the whole project, with a warning", async () => {
  const agent = await atPlan(covered(lcov("src/cart.js", 1, 2)));
  agent.project.edit(agent.path("plan"), "src/cart.js", "src/crat.js");
  expect(await agent.advance("--confirm")).toMatchObject({
    data: { problems: [{ message: expect.stringContaining("of the project is 50%") }] },
    warnings: [expect.stringContaining("names no source file")],
  });
});

test("an Istanbul summary with absolute paths is read", async () => {
  const summary =
    'printf \'{"total":{"lines":{"total":9,"covered":1}},"%s/src/cart.js":{"lines":{"total":4,"covered":4}}}\' "$PWD"';
  const agent = await atPlan(
    covered("", {}, `mkdir -p coverage && ${summary} > coverage/coverage-summary.json`),
  );
  expect((await agent.advance("--confirm")).data.step.id).toBe("implement");
});

test("a refactor cannot skip spec-locked, and needs its preserved behaviour", async () => {
  const agent = (await atPlan()).code();
  const skip = await agent.project.peaks(
    "request",
    "transition",
    agent.rid,
    "--role",
    "rd",
    "--state",
    "implemented",
    "--confirm",
  );
  expect(skip.code).toBe("OUT_OF_ORDER");
  await agent.follow(skip);
  agent.project.edit(agent.path("prd"), "## Preserved behavior", "## Other");
  expect((await agent.advance()).data.problems[0].message).toContain("Preserved behavior");
});

test("a second refactor waits for the first", async () => {
  const first = await atPlan();
  const second = await atPlan(first.project, "more");
  await first.advance("--confirm");
  expect((await second.advance("--confirm")).code).toBe("OUT_OF_ORDER");
  await first.project.ok("abandon", first.rid, "--reason", "later");
  expect((await second.advance("--confirm")).ok).toBe(true);
});
