import { Agent, agentAt } from "@peaks/testkit";
import { describe, expect, test } from "vitest";

let round = 0;
const failing = () => ({
  "test-report": `- A1: pass\n- A2: fail — no range check, try ${++round}\n\nverdict: return-to-rd\n`,
});
const move = (agent: Agent, role: string, state: string, ...flags: string[]) =>
  agent.project.peaks(
    "request",
    "transition",
    agent.rid,
    "--role",
    role,
    "--state",
    state,
    ...flags,
  );
const status = (agent: Agent) => agent.project.peaks("request", "repair-status", agent.rid);

test("a return starts a numbered cycle, which needs a change", async () => {
  const agent = (await agentAt("qa")).work(failing());
  const { stdout, status: exit } = await agent.project.cli(["advance"]);
  expect([exit, stdout]).toEqual([
    0,
    expect.stringMatching(/^re-run reason: \{"source":"peaks-qa"/),
  ]);
  expect(agent.project.read(await agent.document("rd"))).toMatch(
    /state: qa-handoff\n\n## Status\n\n.*\n- state: spec-locked\n- transition note .*: QA return-to-rd cycle 1: peaks-qa: A2: fail/,
  );
  expect(agent.project.read(await agent.document("qa"))).toContain("state: draft");
  expect((await agent.project.ok("skill", "presence")).gate).toBe("repair-cycle-1");
  expect((await agent.advance()).code).toBe("NO_CHANGE");
  expect(await agent.finish()).toBe("passed");
  expect((await status(agent)).data).toMatchObject({
    cycleCount: 1,
    maxCycles: 3,
    remaining: 2,
    atCap: false,
  });
});

test("there is no fourth cycle, whatever the agent edits, until the user reopens", async () => {
  const agent = await agentAt("qa");
  agent.project.write({
    ".peaks/config.json": JSON.stringify({
      checks: { test: "sh test/run.sh" },
      maxRepairCycles: 9,
    }),
  });
  await agent.next();
  for (let cycle = 1; cycle <= 3; cycle++)
    await (await agent.until("qa")).work(failing()).advance();
  (await agent.until("qa")).work(failing());
  await move(agent, "qa", "verdict-issued");
  expect(await status(agent)).toMatchObject({
    ok: false,
    data: { cycleCount: 3, atCap: true },
    warnings: [expect.stringContaining("keeps the maxRepairCycles of 3")],
  });

  agent.project.edit(await agent.document("rd"), /^.*cycle \d.*\n/gm, "");
  const refusal = await move(
    agent,
    "rd",
    "spec-locked",
    "--allow-incomplete",
    "--reason",
    "once more",
  );
  expect(refusal.code).toBe("REPAIR_CAP_REACHED");
  await agent.follow(refusal);
  expect(agent.step).toMatchObject({ id: "done", outcome: "blocked" });

  const unasked = await agent.project.peaks("request", "reopen", agent.rid, "--reason", "again");
  expect(unasked.code).toBe("CONFIRMATION_REQUIRED");
  await agent.follow(unasked);
  expect((await agent.project.ok("resume")).point).toBe("rd-repair");
  expect((await agent.advance()).data.step).toMatchObject({ id: "implement", repairCycle: 4 });
  expect(await agent.finish()).toBe("passed");
  expect((await status(agent)).data).toMatchObject({ cycleCount: 4, atCap: true });
});

test("an issued return stands when the report is edited to pass", async () => {
  const agent = (await agentAt("qa")).work(failing());
  expect((await move(agent, "qa", "verdict-issued")).data.verdict).toBe("return-to-rd");
  agent.work();
  for (const [role, state] of [
    ["qa", "verdict-issued"],
    ["qa", "running"],
    ["rd", "implemented"],
    ["rd", "handed-off"],
  ]) {
    expect((await move(agent, role!, state!, "--allow-incomplete", "--reason", "x")).code).toBe(
      "OUT_OF_ORDER",
    );
  }
  const cycle = await move(agent, "rd", "spec-locked", "--reason", "QA cycle 7: my own words");
  expect(cycle.data.repairCycle).toBe(1);
  expect(agent.project.read(await agent.document("rd"))).toMatch(/cycle 1: .*my own words/);
});

test("a reason that speaks of a cycle neither starts one nor lifts a verdict", async () => {
  const agent = (await agentAt("qa")).work(failing());
  await move(agent, "qa", "verdict-issued");
  await move(agent, "rd", "qa-handoff", "--reason", "QA return-to-rd cycle 1: seen");
  expect((await move(agent.work(), "qa", "verdict-issued")).code).toBe("OUT_OF_ORDER");
  await move(agent, "rd", "spec-locked");
  await move(agent.code(), "rd", "implemented", "--reason", "QA cycle 1: fixed");
  expect((await status(agent)).data.cycleCount).toBe(1);
});

test("a block stands against a typed cycle note, and once reopened needs a change", async () => {
  const agent = (await agentAt("qa")).work({
    "test-report": "- A1: pass\n- A2: blocked\n\nverdict: blocked\n",
  });
  await move(agent, "qa", "verdict-issued");
  const [path, note] = [await agent.document("rd"), "- transition note (now): QA cycle 1: again\n"];
  agent.work().project.edit(path, /$/, note);
  expect((await agent.next()).data.step).toMatchObject({ id: "handoff", reasons: { length: 1 } });

  agent.project.edit(path, note, "");
  await agent.project.ok("request", "reopen", agent.rid, "--reason", "again", "--confirm");
  await agent.advance();
  expect((await agent.advance()).code).toBe("NO_CHANGE");
});

test("reopening grants a cycle although the limit was lowered past those used", async () => {
  const agent = (await agentAt("qa")).work(failing());
  await agent.advance();
  agent.project.edit(".peaks/config.json", "{", '{"maxRepairCycles": 0, ');
  const reopen = ["request", "reopen", agent.rid, "--reason", "again", "--confirm"];
  expect((await agent.project.ok(...reopen)).remaining).toBe(1);
});

test("an abandoned request is taken up again before it is amended", async () => {
  const { project, rid } = await agentAt("implement", "--type", "docs");
  await project.ok("abandon", rid, "--reason", "later");
  for (const [name, ...flags] of [
    ["retype", "--type", "feature"],
    ["rebase", "--base-ref", "HEAD"],
    ["reopen", "--confirm"],
  ]) {
    const { code } = await project.peaks("request", name!, rid, ...flags, "--reason", "x");
    expect(code).toBe("REQUEST_ABANDONED");
  }
  const back = await project.peaks(
    "request",
    "transition",
    rid,
    "--role",
    "ui",
    "--state",
    "draft",
  );
  expect(back.warnings).toEqual([expect.stringContaining("still abandoned")]);
  expect((await project.follow(back.nextActions[0])).data.step.id).toBe("implement");
});

test("QA can return work whose tests fail", async () => {
  const agent = (await agentAt("qa")).work(failing());
  agent.project.edit("test/run.sh", "echo", "exit 1; echo");
  expect((await agent.advance()).data.step.id).toBe("implement");
});

test("a warn gets one cycle, and a later one is accepted and listed", async () => {
  const warn = (n: number) => ({
    "security-findings": `- [LOW] src/cart.js:1 — verbose error ${n}\n\nverdict: warn\n`,
  });
  const agent = (await agentAt("qa")).work(warn(1));
  expect((await agent.advance()).data.step.id).toBe("implement");
  await (await agent.until("qa")).work(warn(2)).advance();
  expect(agent.step.outcome).toBe("passed");
  expect(agent.project.read(agent.step.handoff)).toMatch(
    /## Accepted warnings\n\n.*verbose error 2/,
  );
});

test("a block closes at once, with the reason word for word and no cycle used", async () => {
  const agent = await agentAt("qa");
  await agent
    .work({
      "security-findings":
        "- [CRITICAL] src/cart.js:1 — Prices come from the client!\n\nverdict: block\n",
    })
    .advance();
  expect(agent.step).toMatchObject({ id: "done", outcome: "blocked" });
  expect(agent.project.read(agent.step.handoff)).toContain(
    "src/cart.js:1 — Prices come from the client!",
  );
  expect((await status(agent)).data.cycleCount).toBe(0);
  expect((await move(agent, "rd", "spec-locked")).code).toBe("REQUEST_CLOSED");
});

test("verdict aggregate needs its required sources and reads the optional ones", async () => {
  const agent = await agentAt("qa");
  const aggregate = () => agent.project.peaks("verdict", "aggregate", "--rid", agent.rid);
  expect(await aggregate()).toMatchObject({ ok: false, code: "PREREQUISITES_MISSING" });
  agent.work();
  expect((await aggregate()).data).toMatchObject({ verdict: "pass", reasons: [] });
  const session = agent.path("prd").replace(/\/prd\/.*/, "");
  agent.project.write({
    [`${session}/rd/karpathy-review.md`]: "Too clever.\n\ngateAction: warn\n",
    [`${session}/mut/mut-report.json`]:
      '{"passed": false, "violations": [{"kind": "killRate", "actual": 0.5, "threshold": 0.8}]}',
  });
  expect(await aggregate()).toMatchObject({
    ok: true,
    data: {
      verdict: "block",
      reasons: [
        { source: "peaks-mut", kind: "killRate" },
        { source: "karpathy-reviewer", signal: "warn" },
      ],
    },
  });
});

describe("waivers", () => {
  const waive = ["--allow-incomplete", "--reason", "the user said so"];

  test("cover exactly the problems present, hold later, and show for good", async () => {
    const agent = (await agentAt("review")).work({
      "perf-baseline": "",
      "code-review": "- [HIGH] slow\n\nverdict: block\n",
    });
    expect((await agent.project.cli(["advance", "--allow-incomplete"])).status).toBe(2);
    await agent.advance(...waive);
    expect(agent.project.read(await agent.document("rd"))).toMatch(
      /bypass \(the user said so\): PREREQUISITES_MISSING Perf/,
    );
    expect(await agent.project.ok("resume")).toMatchObject({
      missingArtifacts: [],
      bypasses: { length: 3 },
    });

    agent.work().project.edit(agent.path("code-review"), "slow", "slow\n- [HIGH] leaks");
    expect((await agent.advance()).data.problems).toMatchObject([
      { message: expect.stringContaining("leaks") },
    ]);
    agent.project.edit(agent.path("code-review"), "leaks", "leaks (fixed)");
    expect(await agent.finish()).toBe("bypassed");
    expect(agent.project.read(agent.step.handoff)).toContain("Waived: the user said so");
  });

  test("of a check hold only for the same code", async () => {
    const agent = (await agentAt("implement")).code("// BUG");
    await agent.advance(...waive);
    await agent.until("qa");
    await agent.code().next();
    expect((await agent.work().advance()).code).toBe("CHECK_FAILED");
  });

  test("are refused in strict mode", async () => {
    const agent = await agentAt("plan", "--mode", "strict");
    const refusal = await agent.advance(...waive, "--confirm");
    expect(refusal.data.problems.at(-1).message).toContain("Strict");
    await agent.work().follow(refusal);
  });

  test("stay in the command that asks for a confirmation", async () => {
    const agent = await agentAt("plan", "--mode", "assisted");
    const refusal = await agent.advance(...waive);
    expect(refusal.code).toBe("CONFIRMATION_REQUIRED");
    await agent.follow(refusal);
    expect(agent.step.id).toBe("implement");
  });

  test("with nothing to waive leave no mark", async () => {
    const agent = (await agentAt("qa")).work();
    expect((await agent.advance(...waive)).data.step.outcome).toBe("passed");
  });
});

test("a secret in a finding is stored nowhere else", async () => {
  const token = `ghp_${"k7".repeat(18)}`;
  const agent = (await agentAt("qa")).work({
    "security-findings": `- [HIGH] hard-coded ${token}\nverdict: pass\n`,
  });
  await agent.advance();
  const holders = Object.entries(agent.project.snapshot()).filter(([, text]) =>
    text.includes(token),
  );
  expect(holders.map(([path]) => path)).toEqual([agent.path("security-findings")]);
});

test("the mutation report that blocked one request does not block the next", async () => {
  const agent = await agentAt("qa");
  agent.project.write({
    [agent.path("prd").replace(/prd\/.*/, "mut/mut-report.json")]: '{"passed": false}',
  });
  expect(await agent.finish()).toBe("blocked");
  expect(await (await Agent.start(agent.project, "--id", "next")).finish()).toBe("passed");
});
