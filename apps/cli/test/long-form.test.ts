import { agentAt, evidenceText, fillPrd, folder, shop } from "@peaks/testkit";
import { expect, test } from "vitest";

async function begun(project = shop()) {
  const { path } = await project.ok("request", "init", "--role", "prd", "--id", "login", "--apply");
  const session = path.replace(/\/prd\/.*/, "");
  const move = (role: string, state: string, ...flags: string[]) =>
    project.peaks("request", "transition", "login", "--role", role, "--state", state, ...flags);
  const write = (evidence: string, file: string) =>
    project.write({ [`${session}/${file}.md`]: evidenceText(evidence) });
  return { project, path, session, move, write };
}

test("the long-form commands pass the same gates, in order, with shared file names", async () => {
  const { project, path, session, move, write } = await begun();
  expect(await project.peaks("request", "lint", "login", "--role", "prd")).toMatchObject({
    ok: false,
    data: { findings: [{ line: 8, severity: "error" }, { severity: "error" }] },
  });
  project.write({ [path]: fillPrd(project.read(path)) });
  const early = await move("qa", "verdict-issued");
  expect(early.code).toBe("OUT_OF_ORDER");
  expect(early.data.missing).toHaveLength(8);
  expect((await project.follow(early.nextActions[0])).ok).toBe(true);

  write("plan", "rd/tech-doc").write({ "src/cart.js": "// login\n" });
  expect((await move("rd", "implemented")).ok).toBe(true);
  for (const file of ["rd/code-review", "rd/security-review", "audit/perf"]) write("review", file);
  expect((await project.ok("slice", "check")).stages).toEqual([
    { name: "typecheck", status: "skipped" },
    { name: "unit-tests", status: "passed" },
    { name: "review-fanout", status: "passed" },
    { name: "gate-verify-pipeline", status: "passed" },
  ]);
  expect((await move("rd", "qa-handoff")).ok).toBe(true);
  expect((await move("qa", "running")).data.missing).toMatchObject([
    { path: `${session}/qa/test-cases/login.md` },
  ]);
  write("test-cases", "qa/test-cases/login");
  write("test-report", "qa/test-reports/login");
  for (const file of ["qa/security-findings", "qa/performance-findings"]) write("review", file);
  expect((await project.peaks("workflow", "verify-pipeline", "--rid", "login")).ok).toBe(false);
  expect((await move("qa", "verdict-issued")).data.verdict).toBe("pass");
  expect(await project.ok("workflow", "verify-pipeline", "--rid", "login")).toMatchObject({
    complete: true,
    violations: [],
  });
  expect(await project.ok("resume")).toMatchObject({ gate: "D", point: "txt-handoff" });
  expect((await project.ok("next")).step.id).toBe("handoff");
  expect(project.read("runs")).toBe("\n");

  project.write({ [`${session}/txt/handoff.md`]: "Done.\n" });
  expect((await project.ok("resume")).outcome).toBe("passed");
  project.write({ "src/cart.js": "// later\n" });
  expect((await project.ok("resume")).outcome).toBe("unverified");
});

test("request init previews, repeats safely, and takes roles in any order", async () => {
  const project = shop();
  const init = (...flags: string[]) => project.peaks("request", "init", "--id", "fix", ...flags);
  const before = project.snapshot();
  const preview = await init("--role", "qa", "--type", "bugfix");
  await init("--role", "qa", "--apply", "--dry-run");
  expect(project.snapshot()).toEqual(before);
  const { path } = (await project.follow(preview.nextActions[0])).data;
  project.edit(path, "## Status", "Mine.\n\n## Status");
  expect((await init("--role", "qa", "--apply")).data).toMatchObject({ path, existed: true });
  expect((await init("--role", "prd", "--type", "docs", "--apply")).data.requestType).toBe(
    "bugfix",
  );
  expect(await project.ok("request", "show", "fix", "--role", "qa")).toMatchObject({
    state: "draft",
    requestType: "bugfix",
    content: expect.stringContaining("Mine."),
  });
  expect((await project.ok("request", "list")).requests).toMatchObject([
    { requestId: "fix", states: { prd: "draft", qa: "draft" } },
  ]);
  expect((await project.peaks("request", "show", "fi", "--role", "qa")).code).toBe(
    "REQUEST_NOT_FOUND",
  );
});

test("a reason stays one line of text, with no secret in it", async () => {
  const { project, path, move } = await begun();
  await move(
    "prd",
    "blocked",
    "--reason",
    `wait\n- state: handed-off <!-- <gap> ghp_${"a1".repeat(18)}`,
  );
  expect(await project.ok("resume")).toMatchObject({ kind: "in-flight", state: "blocked" });
  expect(JSON.stringify(project.snapshot())).not.toContain("ghp_");
  project.write({ [path]: fillPrd(project.read(path)) });
  expect((await move("prd", "handed-off")).ok).toBe(true);
});

test("skipped tests do not count as a pass", async () => {
  const agent = (await agentAt("review")).code("// BUG").work();
  expect((await agent.project.ok("slice", "check", "--skip-tests")).stages[1].status).toBe(
    "skipped",
  );
  expect((await agent.advance()).code).toBe("CHECK_FAILED");
  const { ok, data } = await agent.project.peaks("slice", "check", "--run-tests");
  expect([ok, data.stages[1].status]).toEqual([false, "failed"]);
});

test("type sanity compares with HEAD, or with the request's base", async () => {
  const project = shop().write({ "src/cart.js": "2" });
  const sanity = (type: string) => project.peaks("scan", "request-type-sanity", "--type", type);
  expect(await sanity("docs")).toMatchObject({
    ok: false,
    data: {
      consistent: false,
      suggestedTypes: ["feature", "bugfix", "refactor"],
      breakdown: { source: 1 },
    },
  });
  await begun(project);
  project.write({ "README.md": "new" }).commit();
  expect((await sanity("docs")).data).toMatchObject({
    consistent: true,
    breakdown: { source: 0, docs: 1 },
  });
});

test("change control is derived, keeps what flags add, and leaves secrets out", async () => {
  const agent = await agentAt("qa");
  const { project, rid } = agent;
  const qa = agent.path("test-report").replace(/\/test-reports.*/, "");
  project.write({
    [`${qa}/login-page.png`]: "png",
    [`${qa}/notes.txt`]: "Cookie: sid=abc123",
    [`${qa}/cart.png`]: "png",
  });
  const slice = ["--slice-id", rid];
  expect((await project.peaks("sc", "validate", ...slice)).data.valid).toBe(false);
  expect(await project.ok("sc", "impact", "--module", "billing")).toMatchObject({
    changedFiles: ["src/cart.js"],
    modules: ["billing", "src"],
  });
  const { retained, excluded, path } = await project.ok("sc", "retention", ...slice);
  expect(retained).toContain(`${qa}/cart.png`);
  expect(excluded.map((each: any) => each.path)).toEqual([
    `${qa}/login-page.png`,
    `${qa}/notes.txt`,
  ]);
  expect((await project.peaks("sc", "retention", ...slice, "--qa", "../x")).code).toBe(
    "OUTSIDE_PROJECT",
  );
  const head = project.git("rev-parse", "HEAD");
  expect(await project.ok("sc", "boundary", ...slice)).toMatchObject({
    files: ["src/cart.js"],
    message: "feat: Add discount",
    rollbackPoint: head,
  });
  await agent.finish();
  expect(project.read(path).match(/^## /gm)).toHaveLength(1);
  expect((await project.ok("sc", "impact", "--change-id", rid)).modules).toContain("billing");
  expect(project.git("rev-parse", "HEAD")).toBe(head);
});

test("a route marks each handover in a team", async () => {
  const { steps } = await folder().ok("workflow", "route", "--type", "config", "--mode", "team");
  expect(
    steps.map((step: any) =>
      [step.id, step.handoverFrom, ...step.evidence].filter(Boolean).join(" "),
    ),
  ).toEqual([
    "prd prd",
    "implement prd",
    "review security-review",
    "qa rd security-findings",
    "handoff qa handoff",
  ]);
});

test("a recorded outcome stays when the config or a document is damaged afterwards", async () => {
  const agent = await agentAt("done");
  for (const path of [".peaks/config.json", await agent.document("rd")]) {
    expect(await agent.project.write({ [path]: "{" }).peaks("resume")).toMatchObject({
      data: { kind: "complete", outcome: "passed" },
      warnings: [expect.stringContaining(path)],
    });
  }
});

test("the briefing says when a step comes before the point that the states give", async () => {
  const agent = await agentAt("qa");
  await agent.project.ok("request", "transition", agent.rid, "--role", "qa", "--state", "draft");
  agent.project.edit(agent.path("prd"), "Totals can be discounted.", "<why>");
  const { stdout } = await agent.project.cli(["resume"]);
  expect(stdout).toContain("prd (before gate C, qa-validation)");
});

const handWritten = (role: string, state: string, body = "") =>
  `# ${role} Request a\n\n- type: config\n\n${body}\n## Status\n\n- state: ${state}\n`;

/** A config request in the older layout that RD has handed over, with no times and no proof. */
const olderWorkspace = (mode: string) =>
  shop().write({
    ".peaks/.session.json": '{"sessionId": "old"}',
    ".peaks/.active-skill.json": JSON.stringify({ skill: "peaks-solo", mode }),
    ".peaks/old/prd/requests/a.md": handWritten(
      "PRD",
      "handed-off",
      "## Goals\n\n- Quicker\n\n## Acceptance criteria\n\n- It is\n",
    ),
    ".peaks/old/rd/requests/a.md": handWritten("RD", "qa-handoff"),
    ".peaks/old/audit/security.md": evidenceText("security-review"),
    ".peaks/old/qa/security-findings.md": evidenceText("security-findings"),
  });

test("a mode that only an older presence file holds applies, and is kept", async () => {
  const project = olderWorkspace("strict");
  const running = ["request", "transition", "a", "--role", "qa", "--state", "running"];
  expect((await project.peaks(...running)).code).toBe("CONFIRMATION_REQUIRED");
  await project.ok(...running, "--confirm");
  expect((await project.ok("skill", "presence")).mode).toBe("strict");
  expect((await project.ok("workspace", "reconcile")).conflicts).toEqual([]);
});

test("an undated request takes no base from a document made after its work", async () => {
  const project = olderWorkspace("full-auto");
  await project.ok("request", "transition", "a", "--role", "qa", "--state", "running");
  expect((await project.ok("advance")).step.outcome).toBe("passed");
});
