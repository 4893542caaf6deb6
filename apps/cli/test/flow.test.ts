import { Agent, agentAt, folder, shop } from "@peaks/testkit";
import { describe, expect, test } from "vitest";

test("a feature takes 7 calls and 6 KB, from the first resume to its handoff", async () => {
  const project = shop();
  const outputs: string[] = [];
  const call = async (line: string) => {
    const { stdout } = await project.shell(`${line} --json`);
    outputs.push(stdout);
    return JSON.parse(stdout);
  };
  expect((await call("peaks resume")).data.kind).toBe("fresh");
  let result = await call('peaks start "Add a percentage discount" --mode full-auto');
  const seen = [];
  while (result.data.step.command) {
    seen.push(result.data.step.id);
    new Agent(project, result.data).work();
    result = await call(result.data.step.command);
  }
  expect(seen).toEqual(["prd", "plan", "implement", "review", "qa"]);
  expect(result.data.step).toMatchObject({ id: "done", outcome: "passed" });
  expect(result.nextActions).toEqual([]);
  expect(outputs).toHaveLength(7);
  expect(Buffer.byteLength(outputs.join(""))).toBeLessThan(6000);
  expect(project.read("runs")).toBe("\n");
});

test.each([
  [
    "bugfix",
    "src/cart.js",
    "prd:prd plan:bug-analysis,test-cases implement: review:code-review,security-review qa:test-report,security-findings",
  ],
  ["config", "app.yaml", "prd:prd implement: review:security-review qa:security-findings"],
  ["docs", "README.md", "implement:"],
  ["chore", "yarn.lock", "implement:"],
])("a %s goes through its own steps", async (type, file, expected) => {
  const agent = await Agent.start(shop(), "--type", type);
  agent.source = file;
  const seen = [];
  while (agent.step.id !== "done") {
    const required = agent.step.write.filter((each) => each.required);
    seen.push(`${agent.step.id}:${required.map((each) => each.evidence)}`);
    expect((await agent.work().advance()).ok).toBe(true);
  }
  expect(seen.join(" ")).toBe(expected);
  expect(agent.step.outcome).toBe("passed");
  expect(await agent.project.ok("resume")).toMatchObject({ kind: "complete", gate: "E", type });
});

test("resume and next write nothing, at any step", async () => {
  const agent = await agentAt("prd");
  for (const step of ["plan", "implement", "review", "qa", "done"]) {
    const before = agent.project.snapshot();
    const briefing = await agent.project.cli(["resume", "--json"]);
    await agent.next();
    expect(await agent.project.cli(["resume", "--json"])).toEqual(briefing);
    expect(briefing.stdout.length).toBeLessThan(1500);
    expect(agent.project.snapshot()).toEqual(before);
    await agent.until(step);
  }
});

test("next lists what advance would object to, and a skeleton never replaces a file", async () => {
  const agent = await agentAt("prd");
  expect((await agent.next()).data.problems).toMatchObject([{ code: "PREREQUISITES_MISSING" }]);
  const plan = agent.path("prd").replace(/prd\/requests\/.*/, "rd/tech-doc-add-discount.md");
  agent.project.write({ [plan]: "half a <thought>" });
  await agent.until("plan");
  expect(agent.project.read(plan)).toBe("half a <thought>");
});

describe("modes", () => {
  test.each([
    ["assisted", ["prd", "plan", "qa"]],
    ["no such mode", ["prd", "plan", "qa"]],
    ["strict", ["prd", "plan", "implement", "review", "qa"]],
    ["swarm", []],
  ])("%s asks at %j", async (mode, expected) => {
    const agent = await agentAt("prd", "--mode", mode);
    const asked = [];
    while (agent.step.id !== "done") {
      const { id, command } = agent.step;
      const result = await agent.work().advance();
      expect(command.endsWith("--confirm")).toBe(!result.ok);
      if (result.ok) continue;
      expect(result.code).toBe("CONFIRMATION_REQUIRED");
      asked.push(id);
      await agent.follow(result);
    }
    expect(asked).toEqual(expected);
  });

  test("with no mode, advance asks and a direct transition does not", async () => {
    const project = shop();
    const agent = new Agent(project, await project.ok("start", "Add discount")).work();
    expect((await agent.advance()).code).toBe("CONFIRMATION_REQUIRED");
    await project.ok("request", "transition", agent.rid, "--role", "prd", "--state", "handed-off");
  });

  test("a state typed by hand does not stand in for the user's word", async () => {
    const agent = (await agentAt("plan", "--mode", "assisted")).work();
    await agent.project.ok("request", "init", "--role", "rd", "--id", agent.rid, "--apply");
    agent.project.edit(await agent.document("rd"), "state: draft", "state: running");
    expect((await agent.code().advance()).code).toBe("CONFIRMATION_REQUIRED");
  });
});

describe("windows", () => {
  test("a new window finds the work, has to accept it, and does not inherit the mode", async () => {
    const project = shop();
    const agent = await (await Agent.start(project.window("A"))).until("plan");
    const other = project.window("B");
    const found = await other.ok("resume");
    expect(found).toMatchObject({
      kind: "resume",
      gate: "B",
      point: "rd-planning",
      requestId: agent.rid,
    });
    expect(found.options.map((option: any) => option.id)).toEqual(["resume", "fresh", "abandon"]);
    expect(await other.peaks("advance")).toMatchObject({
      code: "RESUME_REQUIRED",
      nextActions: ["peaks resume"],
    });

    expect((await other.follow(found.options[0].command)).data).toMatchObject({
      mode: null,
      step: { id: "plan" },
    });
    agent.work();
    expect((await other.peaks("advance")).code).toBe("CONFIRMATION_REQUIRED");
    expect((await project.window("A").peaks("next")).code).toBe("RESUME_REQUIRED");
    await other.ok("resume", "--accept", "--mode", "full-auto");
    expect((await other.ok("advance")).step.id).toBe("implement");
  });

  test("two windows keep their own session, mode and request", async () => {
    const project = shop();
    const [a, b] = [project.window("A"), project.window("B")];
    const first = await a.ok("start", "One", "--mode", "full-auto");
    const second = await b.peaks("start", "Two", "--mode", "strict");
    expect(second.data.rotation).toEqual({
      previousSessionId: first.sessionId,
      reason: "outer-session-mismatch",
    });
    expect(second.warnings.join()).toContain("shares this tree: one");
    expect(await a.ok("session", "info")).toMatchObject({
      sessionId: first.sessionId,
      mode: "full-auto",
    });
    expect(await a.ok("skill", "presence:check-stale")).toMatchObject({
      stale: false,
      presence: { mode: "full-auto" },
    });
    expect(await b.ok("skill", "presence")).toMatchObject({ mode: "strict" });
    expect([(await a.ok("next")).requestId, (await b.ok("next")).requestId]).toEqual([
      "one",
      "two",
    ]);
  });

  test("several open requests need --rid", async () => {
    const project = shop();
    await project.ok("start", "One");
    await project.ok("start", "Two");
    const refusal = await project.peaks("advance");
    expect(refusal.code).toBe("AMBIGUOUS_REQUEST");
    expect((await project.follow(refusal.nextActions[1])).data.requestId).toBe("two");
  });
});

test("an existing id, or one that differs only in case, is refused", async () => {
  const { project } = await agentAt("prd");
  const before = project.snapshot();
  expect((await project.window("B").peaks("start", "Add discount")).code).toBe("REQUEST_EXISTS");
  expect((await project.peaks("start", "x", "--id", "Add-Discount")).code).toBe("ID_CLASH");
  expect(project.snapshot()).toEqual(before);
});

test("an abandoned request keeps its files, and comes back where it stood", async () => {
  const agent = await agentAt("review");
  await agent.project.ok("abandon", agent.rid, "--reason", "later");
  expect((await agent.project.ok("resume")).kind).toBe("fresh");
  const refusal = await agent.advance();
  expect(refusal.code).toBe("REQUEST_ABANDONED");
  await agent.follow(refusal);
  expect(agent.step.id).toBe("review");
  expect(await agent.finish()).toBe("passed");
});

test.each([
  ["给购物车加折扣", "给购物车加折扣"],
  [
    "Fix `<Modal>` & <Sheet>: it's <!-- broken\n- state: handed-off",
    "fix-modal-sheet-its-broken-state-handed",
  ],
  ["字".repeat(100), "字".repeat(100)],
])("the title %j stays text", async (title, id) => {
  const project = shop();
  const agent = new Agent(
    project,
    await project.ok("start", title, "--mode", "swarm", ...(id === title ? ["--id", id] : [])),
  );
  expect(agent.rid).toBe(id);
  expect(await project.ok("resume")).toMatchObject({ state: "draft", requestId: id });
  expect(await agent.finish()).toBe("passed");
});

test("outside a repository, proof says that it needs git", async () => {
  const project = folder({ "README.md": "a" });
  const started = await project.peaks("start", "Tidy", "--type", "docs");
  expect(started.warnings.join()).toContain("needs git");
  expect((await project.ok("resume")).kind).toBe("resume");
  expect(await project.peaks("advance")).toMatchObject({
    code: "GIT_REQUIRED",
    nextActions: ["git init"],
  });
  project.git("init");
  expect((await project.ok("advance")).step.outcome).toBe("passed");
});

test("the handoff, the timeline and the log tell what happened", async () => {
  const agent = await agentAt("done");
  const { project } = agent;
  const handoff = project.read(agent.step.handoff);
  for (const part of [
    "outcome: passed",
    "mode: full-auto",
    "A2: pass",
    "src/cart.js (modified)",
    "test passed",
  ]) {
    expect(handoff).toContain(part);
  }
  expect(project.read(".peaks/PROJECT.md")).toMatch(
    /add-discount \(feature, passed\): Add discount\n$/,
  );
  const { entries } = await project.ok("log", "--rid", agent.rid);
  expect(new Set(entries.map((entry: any) => entry.kind))).toEqual(
    new Set(["transition", "check", "checkpoint"]),
  );
  expect(await project.ok("sc", "validate", "--slice-id", agent.rid)).toMatchObject({
    valid: true,
  });
});

test("a close that was cut short is finished by the next advance", async () => {
  const agent = await agentAt("done");
  agent.code().project.remove(agent.step.handoff);
  expect((await agent.project.ok("advance")).step).toMatchObject({ id: "done", outcome: "passed" });
  expect(agent.project.read(".peaks/PROJECT.md").match(/add-discount/g)).toHaveLength(1);
});

test.each(["session.json", "../active-skill.json"])(
  "a damaged %s has a way out that loses no work",
  async (file) => {
    const agent = await agentAt("plan");
    agent.project.write({ [agent.path("prd").replace(/prd\/.*/, file)]: "{" });
    await agent.follow(await agent.project.peaks("start", "Second"));
    await agent.project.ok("start", "Second", "--mode", "swarm");
    expect(await agent.finish()).toBe("passed");
  },
);

test("front-end work is offered its optional drafts", async () => {
  const files = {
    "package.json": '{"dependencies": {"react": "^18.0.0", "react-dom": "^18.0.0"}}',
    "src/App.jsx": "",
  };
  const { step } = await (await Agent.start(shop(files))).until("plan");
  expect(step.write.filter(({ required }) => !required).map(({ evidence }) => evidence)).toEqual([
    "design-draft",
    "mock-plan",
  ]);
});

test("a step's command keeps to the session that was named", async () => {
  const { project } = await agentAt("prd", "--session-id", "s1");
  const twin = ".peaks/_runtime/s2/prd/requests/add-discount.md";
  project.write({ [twin]: project.read(twin.replace("s2", "s1")) });
  const command = async (id: string) => (await project.ok("next", "--session-id", id)).step.command;
  expect(await command("s1")).toBe("peaks advance --rid add-discount");
  expect(await command("s2")).toBe("peaks advance --rid add-discount --session-id s2");
});
