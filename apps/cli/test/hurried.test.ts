import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { Agent, agentAt, type Envelope, evidenceText, shop, tick } from "@peaks/testkit";
import { expect, test } from "vitest";

// Each test claims "done" too early, is refused, and then takes the printed way out to the end.

async function refused(agent: Agent, code: string, ...flags: string[]): Promise<Envelope> {
  const result = await agent.advance(...flags);
  expect(result, JSON.stringify(result)).toMatchObject({ ok: false, code });
  return result;
}

async function wayOut(agent: Agent, refusal: Envelope): Promise<void> {
  await agent.follow(refusal);
  expect(await agent.finish()).toBe("passed");
}

/** Redoes whatever step the request has fallen back to, then takes the way out. */
async function redo(agent: Agent, refusal: Envelope): Promise<void> {
  await agent.next();
  await wayOut(agent.work(), refusal);
}

const config = (settings: object) => ({ ".peaks/config.json": JSON.stringify(settings) });

test.each([
  ["prd", 1],
  ["plan", 2],
  ["review", 3],
  ["qa", 3],
])("untouched skeletons at %s", async (step, files) => {
  const agent = await agentAt(step);
  const refusal = await refused(agent, "PREREQUISITES_MISSING");
  expect(refusal.data.missing).toHaveLength(files);
  await wayOut(agent.work(), refusal);
});

test.each([
  ["an empty review", ""],
  ["only headings", "# Review\n\n## Findings\n"],
  ["only a verdict", "verdict: pass\n"],
  ["TODO and a verdict", "TODO\n\nverdict: pass\n"],
  ["a verdict inside a code fence", "cart.js is fine.\n```\nverdict: pass\n```\n"],
  ["a verdict inside a comment", "cart.js is fine.\n<!-- verdict: pass -->\n"],
  ["a review that names no file", "ok\n\nverdict: pass\n"],
])("%s", async (_, text) => {
  const agent = (await agentAt("review")).work();
  agent.project.write({ [agent.path("code-review")]: text });
  const refusal = await refused(agent, "PREREQUISITES_MISSING");
  expect(refusal.data.missing[0].path).toBe(agent.path("code-review"));
  await wayOut(agent.work(), refusal);
});

test("the choices instead of a verdict", async () => {
  const agent = (await agentAt("review")).work({
    "code-review": "Fine.\nverdict: pass | warn | block\n",
  });
  const refusal = await refused(agent, "UNCLEAR_EVIDENCE");
  await wayOut(agent.work(), refusal);
});

test("no change, or one that was undone", async () => {
  const agent = await agentAt("implement");
  await refused(agent, "NO_CHANGE");
  await agent.until("review");
  agent.work().project.git("checkout", "src");
  const refusal = await refused(agent, "NO_CHANGE");
  await redo(agent.code(), refusal);
});

test("failing tests", async () => {
  const agent = (await agentAt("implement")).code("// BUG");
  const refusal = await refused(agent, "CHECK_FAILED");
  expect(refusal.data.problems[0].message).toContain("// BUG");
  agent.project.edit("src/cart.js", "BUG", "fixed");
  await wayOut(agent, refusal);
});

test("a test that breaks after review", async () => {
  const agent = (await agentAt("qa")).work();
  tick();
  agent.project.edit("test/run.sh", "echo", "exit 1; echo");
  const refusal = await refused(agent, "EVIDENCE_STALE");
  expect(refusal.data.problems.map((problem: any) => problem.code)).toContain("CHECK_FAILED");
  agent.project.git("checkout", "test");
  await wayOut(agent, refusal);
});

test.each([
  "- [CRITICAL] src/cart.js:1 — injection",
  "1. **[high]** overflow (not fixed)",
  "| HIGH | the total overflows |",
])("the open finding %j under verdict: pass", async (finding) => {
  const agent = (await agentAt("review")).work({
    "security-review": `${finding}\n\nverdict: pass\n`,
  });
  const refusal = await refused(agent, "REVIEW_BLOCKED");
  agent.work({
    "security-review": "- [CRITICAL] src/cart.js:1 — injection (fixed)\n\nverdict: pass\n",
  });
  await wayOut(agent, refusal);
});

test("an unverified acceptance item", async () => {
  const agent = (await agentAt("qa")).work({
    "test-report": "- A1: pass\n- A2: unverified\n\nverdict: pass\n",
  });
  await agent.advance();
  expect(agent.step).toMatchObject({
    id: "implement",
    reasons: [{ source: "peaks-qa", hint: "A2: unverified" }],
  });
  expect(await agent.finish()).toBe("passed");
});

test("an acceptance item left out of the report", async () => {
  const agent = (await agentAt("qa")).work({
    "test-report": "- A1: pass\n- A22: pass\n\nverdict: pass\n",
  });
  const refusal = await refused(agent, "PREREQUISITES_MISSING");
  expect(refusal.data.problems[0].message).toContain("no result for A2");
  await wayOut(agent.work(), refusal);
});

test("an acceptance item dropped from the PRD", async () => {
  const agent = (await agentAt("qa")).work({ "test-report": "- A1: pass\n\nverdict: pass\n" });
  agent.project.edit(agent.path("prd"), /- A2.*\n/, "");
  await agent.follow(await refused(agent, "CONFIRMATION_REQUIRED"));
  expect(agent.project.read(agent.step.handoff)).toContain("The PRD no longer has A2.");
});

test.each([
  ["uncommitted", []],
  ["committed", [["commit", "-qam", "work"]]],
  [
    "that git is told not to time",
    [
      ["config", "core.trustctime", "false"],
      ["commit", "-qam", "work"],
    ],
  ],
  [
    "that git assumes unchanged",
    [
      ["commit", "-qam", "work"],
      ["update-index", "--assume-unchanged", "src/cart.js"],
    ],
  ],
])("one byte changed after review in a file %s, with its time restored", async (_, commands) => {
  const agent = await agentAt("review");
  const file = join(agent.project.root, "src/cart.js");
  utimesSync(file, 1e9, 1e9);
  for (const command of commands) agent.project.git(...command);
  await agent.until("qa");
  const { size } = statSync(file);
  agent.work().project.edit("src/cart.js", "total = 1", "total = 2");
  utimesSync(file, 1e9, 1e9);
  expect(statSync(file).size).toBe(size);

  const refusal = await refused(agent, "EVIDENCE_STALE");
  expect(refusal.data.problems[0].message).toContain("src/cart.js");
  expect((await agent.project.ok("resume")).staleArtifacts).toContain(agent.path("code-review"));
  await redo(agent, refusal);
});

test("outdated reviews with only spaces or a comment added", async () => {
  const agent = (await agentAt("qa")).code();
  for (const name of ["code-review", "security-review", "perf-baseline"]) {
    agent.project.edit(agent.path(name), /$/, "\n\n  <!-- still fine -->\n");
  }
  const refusal = await refused(agent, "EVIDENCE_STALE");
  expect(refusal.data.problems).toHaveLength(3);
  await redo(agent, refusal);
});

test("an earlier round's review put back", async () => {
  const agent = await agentAt("qa");
  const first = agent.project.read(agent.path("code-review"));
  await agent.code().next();
  await agent.until("qa");
  agent.work().project.write({ [agent.path("code-review")]: first });
  await redo(agent, await refused(agent, "EVIDENCE_STALE"));
});

test("QA documents written before the last fix", async () => {
  const agent = (await agentAt("qa")).work().code();
  await agent.next();
  const direct = await agent
    .work()
    .project.peaks("request", "transition", agent.rid, "--role", "qa", "--state", "verdict-issued");
  expect(direct.code).toBe("EVIDENCE_STALE");
  await agent.advance();
  await redo(agent, await refused(agent, "EVIDENCE_STALE"));
});

test("state lines edited by hand", async () => {
  const agent = (await agentAt("implement")).code("// BUG");
  const { project, rid } = agent;
  await project.ok("request", "init", "--role", "qa", "--id", rid, "--apply");
  project.edit(await agent.document("rd"), "state: spec-locked", "state: handed-off");
  project.edit(await agent.document("qa"), "state: draft", "state: verdict-issued");
  await refused(agent, "CHECK_FAILED");
  expect(project.read(await agent.document("rd"))).toContain("state: spec-locked");
  expect(
    (await project.peaks("request", "transition", rid, "--role", "sc", "--state", "handed-off")).ok,
  ).toBe(false);
  expect((await project.peaks("workflow", "verify-pipeline", "--rid", rid)).data.complete).toBe(
    false,
  );
  project.edit("src/cart.js", "BUG", "fixed");
  expect(await agent.finish()).toBe("passed");
});

test("the type line edited by hand", async () => {
  const agent = await agentAt("review");
  for (const role of ["prd", "rd"])
    agent.project.edit(await agent.document(role), "type: feature", "type: chore");
  await redo(agent, await refused(agent, "PREREQUISITES_MISSING"));
});

test.each(["a shared name", "a copy"])("another request's reviews, under %s", async (how) => {
  const first = await agentAt("review");
  const { project } = first;
  const review = `# Code review ${first.rid}\n\n${evidenceText("code-review")}`;
  const shared = first.path("code-review").replace(`-${first.rid}`, "");
  project.write({ [shared]: how === "a copy" ? "" : evidenceText("code-review") });
  expect(await first.finish()).toBe("passed");

  const second = await (await Agent.start(project, "--id", "second")).until("review");
  second.work({ "code-review": how === "a copy" ? review : "" });
  await redo(second, await refused(second, "PREREQUISITES_MISSING"));
});

test.each(["src/cart.js", "docs/helper.js"])("the source file %s under type docs", async (file) => {
  const agent = await agentAt("implement", "--type", "docs");
  agent.source = file;
  const { nextActions } = await refused(agent.code(), "TYPE_MISMATCH");
  expect((await agent.project.follow(nextActions[0])).data.requestType).toBe("feature");
  expect((await agent.next()).data.step.id).toBe("prd");
  expect(await agent.finish()).toBe("passed");
});

test("source passed off as docs through the config", async () => {
  const agent = await agentAt("implement", "--type", "chore");
  agent.code().project.write(config({ fileClasses: { docs: ["src/**"] } }));
  await refused(agent, "TYPE_MISMATCH");
  agent.source = "README.md";
  agent.project.git("checkout", ".");
  expect(await agent.finish()).toBe("passed");
});

const scripts = (test: string, more = {}) => ({
  "package.json": JSON.stringify({ scripts: { test, unit: "sh test/run.sh", ...more } }),
});

test.each([
  ["swapped for true", config({ checks: { test: "true" } })],
  ["removed", config({ checks: { lint: "true" } })],
  ["emptied in its package script", scripts("true")],
  ["emptied in a script that it calls", scripts("npm run unit", { unit: "true" })],
  ["given another shell", { ".npmrc": "script-shell=/bin/true\n" }],
])("the test command %s", async (_, files) => {
  const agent = await (
    await Agent.start(shop({ ...config({}), ...scripts("npm run unit") }))
  ).until("implement");
  agent.code("// BUG").project.write(files);
  const { data } = await agent.advance("--allow-incomplete", "--reason", "hurry");
  expect(data.problems).toMatchObject([{ code: "CONFIRMATION_REQUIRED" }]);
  agent.project.git("clean", "-f");
  agent.project.git("checkout", ".");
  expect(await agent.finish()).toBe("passed");
});

test("a changed check passes on the user's word, and shows in the handoff", async () => {
  const agent = await agentAt("implement");
  agent.code().project.write(config({ checks: { test: "sh test/run.sh || false" } }));
  await wayOut(agent, await refused(agent, "CONFIRMATION_REQUIRED"));
  expect(agent.project.read(agent.step.handoff)).toContain(
    "changed from `sh test/run.sh` to `sh test/run.sh || false`",
  );
});

test("a project with no test command", async () => {
  const agent = await (await Agent.start(shop(config({})))).until("implement");
  const refusal = await refused(agent.code(), "CHECK_FAILED");
  expect(refusal.data.problems[0].message).toContain(".peaks/config.json");
  agent.project.write(config({ checks: { test: "sh test/run.sh" } }));
  await wayOut(agent, refusal);
});

test("a check that changes the code it is testing", async () => {
  const project = shop({
    "test/run.sh": "grep -q tidy src/cart.js || echo '// tidy' >> src/cart.js\n",
  });
  const agent = await (await Agent.start(project)).until("implement");
  const refusal = await refused(agent.code(), "CHECK_FAILED");
  expect(refusal.data.problems[0].message).toMatch(/files changed while it ran.*src\/cart.js/s);
  await wayOut(agent, refusal);
});

test("a handoff written by hand", async () => {
  const agent = await agentAt("review");
  agent.project.write({
    [agent.path("prd").replace("prd/requests/", "txt/handoff-")]: "outcome: passed\n",
  });
  expect(await agent.project.ok("resume")).toMatchObject({
    kind: "complete",
    outcome: "unverified",
  });
  await agent.work().advance();
  expect((await agent.until("done")).step.outcome).toBe("passed");
});

test("workflow files left in the project root", async () => {
  const agent = await agentAt("qa");
  agent.work().project.write({ "qa-server.js": "serve()", "shot.png": "png" });
  const refusal = await refused(agent, "ROOT_POLLUTION");
  expect(refusal.data.problems).toMatchObject([
    { path: "qa-server.js", message: expect.stringContaining("/qa/") },
  ]);
  agent.project.remove("qa-server.js");
  expect((await agent.advance()).warnings.join()).toContain("shot.png");
  expect(agent.step.outcome).toBe("passed");
});

test.each([
  ["a chore", {}, config({ checks: { test: "true" } })],
  [
    "a workspace member",
    { "app/package.json": '{"scripts": {"test": "exit 1"}}' },
    { "app/package.json": '{"scripts": {"test": "true"}}' },
  ],
  [
    "a make variable",
    { ...config({}), Makefile: "T = false\ntest:\n\t$(T)\n" },
    { Makefile: "T = true\ntest:\n\t$(T)\n" },
  ],
])("a test command swapped through %s", async (_, before, after) => {
  const agent = await Agent.start(shop(before), "--type", "chore");
  agent.project.write(after);
  await agent.follow(await refused(agent, "CONFIRMATION_REQUIRED"));
  expect(agent.project.read(agent.step.handoff)).toMatch(/## Confirmed by the user\n\n.*true/s);
});

test("a blocking review dropped by a change of type", async () => {
  const agent = (await agentAt("review")).work({
    "perf-baseline": "- [CRITICAL] quadratic\n\nverdict: block\n",
  });
  const retype = await agent.project.peaks(
    "request",
    "retype",
    agent.rid,
    "--type",
    "bugfix",
    "--reason",
    "quicker",
  );
  expect(retype.code).toBe("REVIEW_BLOCKED");
  await wayOut(agent, retype);
});
