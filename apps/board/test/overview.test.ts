import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { resumeReport } from "@peaks/resume";
import { Agent, agentAt, type Files, folder, repository, shop, workGroup } from "@peaks/testkit";
import { expect, test } from "vitest";
import { dashboard } from "../src/overview/dashboard.js";
import { readDocument, searchNotes } from "../src/overview/document.js";
import { readOverview } from "../src/overview/overview.js";
import { readRequestDetail } from "../src/request/detail.js";

const cardOf = async ({ project }: Agent) => (await readOverview(project)).requests[0]!;
const detailOf = async (agent: Agent) => readRequestDetail(agent.project, await cardOf(agent));

function request(session: string, id: string, state: string, title = id): Files {
  const text = `# PRD Request ${id}\n\n- type: feature\n\n## Goals\n\n- ${title}\n\n## Status\n\n- state: ${state}\n`;
  return { [`.peaks/_runtime/${session}/prd/requests/${id}.md`]: text };
}

test("a card is at the step that resume gives, from start to done, and reading writes nothing", async () => {
  const agent = await Agent.start(shop());
  for (const step of ["prd", "plan", "implement", "review", "qa", "done"]) {
    await agent.until(step);
    const before = agent.project.snapshot();
    expect((await detailOf(agent)).card).toMatchObject({
      step,
      status: step === "done" ? "passed" : "active",
    });
    expect((await resumeReport(agent.project)).data.step).toBe(step);
    expect(agent.project.snapshot()).toEqual(before);
  }
  const { findings, documents } = await detailOf(agent);
  expect(findings?.gates.map(({ state }) => state)).toEqual(Array(5).fill("passed"));
  expect(documents.map(({ title }) => title)).toContain("Handoff");
});

test("a card says why its request is held up", async () => {
  const agent = await agentAt("implement");
  await agent.code("// BUG").advance();
  expect(await cardOf(agent)).toMatchObject({
    status: "failing",
    why: expect.stringMatching(/^test failed/),
  });
  const [check] = (await detailOf(agent)).findings!.proof.checks;
  expect(readDocument(agent.project, check!.logPath!).text).toContain("// BUG");

  agent.project.edit(agent.source, "BUG", "fine");
  await agent.until("review");
  agent.work({ "code-review": "- [HIGH] src/cart.js:1 — overflows\n\nverdict: pass\n" });
  expect(await cardOf(agent)).toMatchObject({
    status: "blocked",
    why: expect.stringContaining("overflows"),
  });

  await agent.until("qa");
  agent.code();
  expect(await cardOf(agent)).toMatchObject({
    step: "review",
    status: "outdated",
    why: "Code review predates changes to src/cart.js.",
  });

  await agent.next();
  await agent.until("qa");
  agent.work({ "test-report": "- A1: pass\n- A2: fail, 150 is taken\n\nverdict: return-to-rd\n" });
  await agent.advance();
  const { card, findings } = await detailOf(agent);
  expect(card).toMatchObject({ step: "implement", status: "repairing", repairCycle: 1 });
  expect(card.why).toContain("150 is taken");
  expect(findings?.proof.acceptance).toMatchObject([
    { result: "pass", remark: undefined },
    { result: "fail", remark: "150 is taken" },
  ]);
});

test("paused, parked and abandoned requests are told apart", async () => {
  const agent = await Agent.start(shop());
  await agent.project.ok("pause", "--note", "Back on Monday");
  const { requests, checkpoints, worktrees } = await readOverview(agent.project);
  expect([requests[0]?.status, checkpoints[0]?.note, worktrees[0]?.verdict]).toEqual([
    "paused",
    "Back on Monday",
    "OK",
  ]);
  const park = ["--role", "prd", "--state", "blocked", "--reason", "Needs a price list"];
  await agent.project.ok("request", "transition", agent.rid, ...park);
  expect(await cardOf(agent)).toMatchObject({ status: "blocked", why: "Needs a price list" });
  await agent.project.ok("abandon", agent.rid, "--reason", "not wanted");
  expect(await cardOf(agent)).toMatchObject({ step: "done", status: "abandoned" });
});

test("a request in a linked worktree has a card, documents and a command that runs", async () => {
  const project = shop();
  project.git("worktree", "add", "--quiet", ".worktrees/side");
  (await Agent.start(project.at(".worktrees/side"))).work();
  const [card] = (await readOverview(project)).requests;
  expect(card).toMatchObject({ worktree: ".worktrees/side", step: "prd" });
  const { documents, next } = await readRequestDetail(project, card!);
  expect(readDocument(project, documents[0]!.path).text).toContain("Ten percent off");
  expect((await project.follow(String(next?.command))).data.step.id).toBe("plan");
  await expect(readRequestDetail(project, { ...card!, worktree: ".." })).rejects.toMatchObject({
    code: "WORKTREE_NOT_FOUND",
  });
});

test("each damaged file is named, and hides nothing else", async () => {
  const project = shop({
    ...request("s1", "sound", "draft"),
    ...request("s1", "typo", "drfat"),
    ...workGroup("loop", { "WD-01": "DRAFT WD-01" }),
    ".peaks/_runtime/session.json": "{",
    ".peaks/_runtime/s1/checkpoints/2027.json": "{",
  });
  const { requests, health } = await readOverview(project);
  expect(requests.map(({ requestId, step }) => [requestId, step])).toEqual([
    ["sound", "prd"],
    ["typo", null],
  ]);
  for (const name of ["typo.md", "session.json", "2027.json", "Group loop"])
    expect(health.join()).toContain(name);

  project.remove(".peaks/_runtime/session.json");
  const detail = await readRequestDetail(project, requests[1]!);
  expect(detail).toMatchObject({ findings: undefined, documents: [{ title: "PRD" }] });
});

test("the dashboard fits in 4 KB whatever the project, unless all is asked for", async () => {
  const project = shop();
  for (let n = 0; n < 30; n++) {
    project.write(
      request(`s${n}`, `${"长".repeat(60)}${n}`, n % 2 ? "draft" : "bad", "题".repeat(300)),
    );
    project.write({
      ...workGroup(`g${n}`, { "WD-01": "DRAFT" }),
      [`openspec/changes/c${n}/tasks.md`]: "- [ ] a\n",
    });
  }
  const report = await dashboard(project);
  expect(Buffer.byteLength(JSON.stringify(report))).toBeLessThan(3800);
  expect(report.data.requests.length).toBeGreaterThan(0);
  expect(report.data.requests.length + report.data.omitted.requests).toBe(30);
  const { data } = await dashboard(project, { all: true });
  expect([data.requests, data.groups, data.changes].map(({ length }) => length)).toEqual([
    30, 30, 30,
  ]);
  expect(data.counts).toEqual({ total: 30, open: 30, byState: { active: 15, damaged: 15 } });
});

test("a note that links out of the workflow folders is not found", () => {
  const project = folder({
    "diary.md": "Cents, in private.",
    ".peaks/memory/money.md": "Store cents.",
  });
  symlinkSync(join(project.root, "diary.md"), join(project.root, ".peaks/memory/diary.md"));
  expect(searchNotes(project, "cents").results.map(({ name }) => name)).toEqual(["money"]);
});

test("a project in a subfolder finds none of its worktrees lost", async () => {
  const top = repository({ "app/.peaks/config.json": "{}", ".gitignore": ".worktrees\n" });
  top.git("worktree", "add", "--quiet", ".worktrees/side");
  for (const place of [top.at("app"), top.at(".worktrees/side/app")]) {
    await Agent.start(place);
    await place.ok("session", "checkpoint");
    const { needs, worktrees } = await readOverview(top.at("app"));
    expect([needs, worktrees.map(({ verdict }) => verdict)]).toEqual([[], ["OK", "OK"]]);
  }
});

test("a block that closed a request needs the user for a week", async () => {
  const agent = await agentAt("qa");
  await agent
    .work({ "security-findings": "- [CRITICAL] src/cart.js:1 — leaks\n\nverdict: block\n" })
    .advance();
  const later = new Date(Date.now() + 8 * 24 * 60 * 60_000);
  expect((await readOverview({ ...agent.project, now: () => later })).needs).toEqual([]);
  const [need] = (await readOverview(agent.project)).needs;
  expect(need).toMatchObject({ kind: "blocked", reasons: [expect.stringContaining("leaks")] });
  expect((await agent.project.follow(String(need?.steps[0]?.command))).ok).toBe(true);
});

test("a pause with no request open needs the user too", async () => {
  const project = shop();
  await project.ok("workspace", "init");
  await project.ok("pause", "--note", "Back on Monday");
  const [need] = (await readOverview(project)).needs;
  expect(need).toMatchObject({ kind: "paused", reasons: ["Back on Monday"] });
  await project.follow(String(need?.steps[0]?.command));
  expect((await readOverview(project)).needs).toEqual([]);
});

test("--confirm is offered only once it would get the request through", async () => {
  const agent = await agentAt("implement");
  const offered = async () =>
    (await readOverview(agent.project)).needs.map(({ steps }) => `${steps[0]?.command}`);
  agent.project.edit(agent.path("prd"), /- A2: .*\n/, "");
  await agent.advance();
  expect(await offered()).toEqual(["peaks next --rid add-discount"]);
  agent.code();
  expect(await offered()).toEqual(["peaks advance --rid add-discount --confirm"]);
});
