import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { Agent, agentAt, folder, shop } from "@peaks/testkit";
import { expect, test } from "vitest";

test("a checkpoint needs a session and a known reason", async () => {
  const project = folder();
  expect((await project.peaks("session", "checkpoint")).code).toBe("NO_ACTIVE_SESSION");
  expect((await project.peaks("session", "checkpoint", "--reason", "whim")).code).toBe(
    "INVALID_REASON",
  );
  expect(project.snapshot()).toEqual({});
});

test("a checkpoint holds what the agent said and what peaks knows, and no secret", async () => {
  const agent = await agentAt("review");
  const { project } = agent;
  const token = `ghp_${"x9".repeat(18)}`;
  const { path } = await project.ok(
    "session",
    "checkpoint",
    "--current-plan",
    `Use ${token} and the design token`,
    "--open-questions",
    "- Tax?\n- Rounding?",
  );
  expect(JSON.parse(project.read(path))).toMatchObject({
    version: 1,
    currentPlan: "Use [REDACTED] and the design token",
    openQuestions: ["Tax?", "Rounding?"],
    gitStatus: " M src/cart.js",
    reason: "periodic",
    requestId: agent.rid,
    step: "review",
    branch: "main",
    worktrees: [{ path: ".", clean: false }],
  });
  expect(JSON.stringify(project.snapshot())).not.toContain(token);
  expect((await project.cli(["session", "resume"])).stdout).toContain(
    "## Open questions\n\n- Tax?",
  );
});

test("twelve checkpoints at once are twelve files, of which the newest ten are kept", async () => {
  const project = shop();
  await project.ok("workspace", "init");
  const paths = (
    await Promise.all(Array.from({ length: 12 }, () => project.ok("session", "checkpoint")))
  ).map((data) => data.path);
  expect(new Set(paths).size).toBe(12);
  const kept = readdirSync(join(project.root, posix.dirname(paths[0])));
  expect(kept).toEqual(
    paths
      .map((path) => posix.basename(path))
      .sort()
      .slice(2),
  );
});

test("coming back after a pause shows the note, the plan and what changed, in one screen", async () => {
  const agent = await agentAt("qa");
  const { project } = agent;
  const many = Array.from({ length: 20 }, (_, index) => `Item ${index} ${"long ".repeat(30)}`).join(
    "\n",
  );
  await project.ok(
    "session",
    "checkpoint",
    "--current-plan",
    "Try A2 next",
    "--todo-state",
    many,
    "--open-questions",
    many,
    "--recent-decisions",
    many,
  );
  const head = project.git("rev-parse", "HEAD");
  await project.ok("pause", "--note", "Waiting for 设计");
  await project.ok("session", "checkpoint", "--reason", "user-close", "--todo-state", many);
  expect(project.git("rev-parse", "HEAD")).toBe(head);
  agent.code().project.commit();
  agent.code();

  const later = project.window("next week");
  const { stdout } = await later.cli(["resume"]);
  expect(stdout).toMatch(
    /Paused .*Waiting for 设计.*Try A2 next.*Outdated .*code-review.*CHANGED \[DIRTY\]/s,
  );
  expect(stdout.trimEnd().split("\n").length).toBeLessThan(30);
  expect(stdout.split("\n").filter((line) => line.length > 80)).toEqual([]);
  expect((await later.ok("resume")).worktrees).toMatchObject([
    { path: ".", verdict: "CHANGED", newCommits: 1, dirty: true },
  ]);
  await later.ok("resume", "--accept");
  expect((await later.ok("resume")).paused).toBeUndefined();
});

test("pause --commit commits each dirty worktree, and a lost one is recovered", async () => {
  const { project } = await agentAt("review");
  project.git("worktree", "add", "-b", "side", "trees/my side");
  project.at("trees/my side").write({ "begun.js": "1" }).commit();
  project.write({ "trees/my side/new.js": "1" });
  expect((await project.ok("pause", "--commit")).committed).toEqual([".", "trees/my side"]);
  project.remove("trees");
  await project.ok("session", "checkpoint", "--reason", "user-close");
  const found = await project.peaks("resume");
  expect(found.data.worktrees[1]).toMatchObject({ verdict: "MISSING", recoverable: true });
  await project.follow(found.nextActions[0]);
  expect(project.read("trees/my side/new.js")).toBe("1");
});

test("pause --commit takes in no key file, and nothing of an idle worktree", async () => {
  const { project } = await agentAt("review");
  project.git("worktree", "add", "-b", "idle", "trees/idle");
  project.write({
    ".env": "A=1",
    "tls/a [1].pem": "k",
    ".env.example": "A=",
    "trees/idle/scratch.js": "1",
  });
  const { data, warnings } = await project.peaks("pause", "--commit");
  expect([data.committed, warnings.join()]).toEqual([["."], expect.stringContaining(".env")]);
  expect(project.git("show", "--name-only", "--format=")).toBe(".env.example\nsrc/cart.js");
  expect(project.at("trees/idle").git("status", "--short")).toBe("?? scratch.js");
});

test("a pause whose checkpoint is gone, or a damaged checkpoint, is named", async () => {
  const { project } = await agentAt("plan");
  const earlier = await project.ok("session", "checkpoint", "--current-plan", "earlier");
  const { path } = await project.ok("pause");
  project.write({ [path]: "{" });
  expect(await project.peaks("resume")).toMatchObject({
    data: { checkpoint: { path: earlier.path } },
    warnings: [expect.stringContaining(path)],
  });
  project.remove(path);
  const { data, warnings } = await project.peaks("resume");
  expect(warnings.join()).toContain(posix.basename(path));
  expect((await project.follow(data.options.at(-2).command)).data.checkpoint.currentPlan).toBe(
    "earlier",
  );
  await project.follow(data.options.at(-1).command);
  expect((await project.peaks("resume")).warnings).toEqual([]);
  expect(
    (await project.ok("resume", "--list")).checkpoints.map((each: any) => each.reason),
  ).toEqual(["periodic", "artifact-written"]);
});

test("resumes that find no progress are counted, and progress resets the count", async () => {
  const agent = await agentAt("plan");
  const accept = async () => (await agent.project.ok("resume", "--accept")).stalledResumes;
  expect([await accept(), await accept(), await accept()]).toEqual([0, 1, 2]);
  expect((await agent.project.cli(["resume"])).stdout).toContain(
    "No progress in the last 2 resumes",
  );
  await agent.until("implement");
  expect(await accept()).toBe(0);
});

test("open requests in linked worktrees are listed", async () => {
  const project = shop();
  project.git("worktree", "add", "-b", "side", "side");
  await project.at("side").ok("start", "Over there");
  expect(await project.ok("resume")).toMatchObject({
    kind: "fresh",
    others: [{ requestId: "over-there", worktree: "side" }],
  });
});

test("the presence commands take --session-id", async () => {
  const project = folder();
  const [a, b] = [project.window("a"), project.window("b")];
  const choose = ["skill", "presence:set", "peaks-solo", "--mode"];
  const named = ["--session-id", (await a.ok(...choose, "full-auto")).sessionId];
  await b.ok(...choose, "swarm");

  expect((await b.ok("skill", "presence", ...named)).mode).toBe("full-auto");
  expect((await b.ok("skill", "presence:check-stale", ...named)).stale).toBe(true);
  const ask = ["solo", "should-pause", "--step", "phase-2-prd-confirm", ...named];
  expect([(await a.ok(...ask)).shouldPause, (await b.ok(...ask)).shouldPause]).toEqual([
    false,
    true,
  ]);

  await b.ok("skill", "presence:clear", ...named);
  expect((await b.ok("skill", "presence:get", ...named)).active).toBe(false);
  expect((await b.ok("skill", "presence")).mode).toBe("swarm");
});

test("a closed request does not show another's checkpoint", async () => {
  const { project, rid } = await agentAt("done");
  await project.ok("start", "Export orders");
  await project.ok("session", "checkpoint", "--current-plan", "Write the CSV");
  expect((await project.ok("resume")).checkpoint.currentPlan).toBe("Write the CSV");
  expect((await project.ok("resume", "--rid", rid)).checkpoint?.currentPlan).toBeUndefined();
});

test("a closed request says so while its branch is not merged", async () => {
  const project = shop();
  project.git("switch", "--create", "discount");
  await (await Agent.start(project)).finish();
  project.commit();
  expect((await project.ok("resume")).unmerged).toBe("discount");
  project.git("switch", "main");
  const cart = project.read("src/cart.js");
  project.write({ "src/cart.js": "// another's\n" }).commit();
  expect((await project.ok("resume")).unmerged).toBe("discount");
  project.write({ "src/cart.js": cart }).commit();
  project.git("merge", "--squash", "discount");
  project.commit();
  expect((await project.ok("resume")).unmerged).toBeUndefined();
});
