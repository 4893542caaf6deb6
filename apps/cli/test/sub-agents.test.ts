import { Agent, agentAt, shop } from "@peaks/testkit";
import { expect, test } from "vitest";

const ids = ({ nodes }: any) => nodes.map(({ id }: any) => id);

test.for([
  ["feature", "Round totals", ["rd-planning", "qa-test-cases"]],
  ["bugfix", "The login form is stable", ["rd-planning", "qa-test-cases", "ui"]],
  ["feature", "新增结算页面", ["rd-planning", "qa-test-cases", "ui"]],
  ["feature", "Inform a stable platform", ["rd-planning", "qa-test-cases"]],
  ["config", "Style the page", []],
  ["docs", "Style the page", []],
] as const)("the DAG of the %s %j", async ([type, title, expected]) => {
  const app = shop();
  const { sessionId, requestId } = await app.ok("start", title, "--type", type);
  expect(ids(await app.ok("sc", "build-dag"))).toEqual(expected);
  expect(JSON.parse(app.read(`.peaks/_runtime/${sessionId}/sc/swarm-plan.json`))).toMatchObject({
    rid: requestId,
    type,
    subAgents: expected,
  });
});

test("a frontend-only project always plans its UI", async () => {
  const manifest = JSON.stringify({
    dependencies: { react: "18.0.0", "react-dom": "18.0.0", vite: "5.0.0" },
  });
  const app = shop({ "package.json": manifest, "src/App.tsx": "", "index.html": "" });
  await Agent.start(app);
  expect(ids(await app.ok("sc", "build-dag"))).toContain("ui");
});

test("unreported sub-agents show in resume until their step's gate passes", async () => {
  const agent = await agentAt("plan");
  const { project: app } = agent;
  await app.shell("peaks sc build-dag --change-id any --json > .peaks/dag.json");
  const sent = await app.ok(
    "sub-agent",
    "dispatch",
    "--from-dag",
    ".peaks/dag.json",
    "--batch-id",
    "b",
  );
  expect(sent.dispatchCount).toBe(2);
  for (const part of [
    agent.rid,
    agent.path("plan"),
    "Type: feature",
    "Mode: full-auto",
    "ask the user",
  ]) {
    expect(sent.toolCalls[0].args.prompt).toContain(part);
  }
  await app.ok("sub-agent", "done", "rd-planning", "--batch-id", "b");
  const { dispatches } = await app.window("new").ok("resume");
  expect(dispatches).toMatchObject([{ batchId: "b", node: "qa-test-cases" }]);
  expect((await app.follow(dispatches[0].command)).data.nodes).toEqual(["qa-test-cases"]);
  await agent.until("review");
  expect((await app.ok("resume")).dispatches).toBeUndefined();
  expect((await app.ok("sub-agent", "status")).complete).toBe(true);

  const reviews = await app.follow((await app.peaks("sc", "build-dag")).nextActions[0]);
  expect(reviews.data.nodes).toEqual(["code-review", "security-review", "perf-baseline"]);
  expect(reviews.data.toolCalls[1].args.prompt).toContain(agent.path("security-review"));
  expect(reviews.data.toolCalls[1].args.prompt).not.toContain(agent.path("code-review"));
});
