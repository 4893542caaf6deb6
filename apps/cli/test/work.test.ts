import {
  Agent,
  agentFor,
  type Envelope,
  type Project,
  planWd as plan,
  repository,
  shop,
  shopFiles,
  statuses,
  workGroup,
} from "@peaks/testkit";
import { expect, test } from "vitest";

const auto = ["--mode", "full-auto"];
const critical = { "security-findings": "- [CRITICAL] src/a.js:1 — leak\n\nverdict: block\n" };

/** Works a request up to QA, and closes it with these documents. */
async function close(agent: Agent, texts: Record<string, string> = {}): Promise<Envelope> {
  await agent.until("qa");
  return agent.work(texts).advance();
}

/** Does by hand what `work land` would, with the printed git commands. */
async function mergeByHand(app: Project): Promise<void> {
  for (const command of (await app.peaks("work", "unmerged", "g")).nextActions)
    expect(await app.shell(command), command).toMatchObject({ status: 0 });
}

test("a diamond of five goes from `work create` to rule 8", { timeout: 240_000 }, async () => {
  const app = repository({
    "test/run.sh": shopFiles["test/run.sh"]!,
    ".gitignore": "runs\npinned\n",
    "src/a.js": "",
  })
    .write({ ".peaks/config.json": shopFiles[".peaks/config.json"]!, "package.json": "{}" })
    .window("coordinator");
  app.git("add", "package.json");
  app.git("commit", "--message", "manifest");
  const needs = [[], ["WD-01"], ["WD-01"], ["WD-02", "WD-03"], ["WD-04"]];
  const draft = needs.map((each, at) => ({
    title: `Part ${at}`,
    acceptance: ["It works"],
    needs: each,
  }));
  app.write({ ".peaks/wds.json": JSON.stringify(draft) });
  await app.ok("work", "create", "A diamond", "--slug", "g");
  await app.ok("work", "decompose", "g", "--from", ".peaks/wds.json");
  expect(await app.ok("work", "run", "g")).toMatchObject({
    toolCalls: [],
    needsPlanning: ["WD-01"],
  });

  // Alone, the first runs in place. Its dependents get worktrees, so they wait for its commit.
  const first = await plan(app, "WD-01");
  expect((await app.ok("work", "run", "g")).dispatched).toEqual([
    { id: "WD-01", requestId: "g--wd-01" },
  ]);
  await close(first);
  await plan(app, "WD-02");
  await plan(app, "WD-03");
  const waiting = await app.peaks("work", "run", "g");
  expect(waiting.data).toMatchObject({ toolCalls: [], waitingForMerge: ["WD-02", "WD-03"] });
  expect((await app.follow(waiting.nextActions[0])).data.landed).toMatchObject([{ id: "WD-01" }]);
  const { dispatched, toolCalls } = await app.ok("work", "run", "g");
  expect(dispatched).toMatchObject([
    { id: "WD-02", worktree: ".worktrees/g--wd-02" },
    { id: "WD-03", worktree: ".worktrees/g--wd-03" },
  ]);
  // With no lockfile there is nothing to install.
  expect(dispatched[0].install).toBeUndefined();
  expect(toolCalls[0].args.prompt).toContain(`--project ${app.root}/.worktrees/g--wd-02`);
  expect(app.git("status", "--porcelain")).not.toContain(".worktrees");

  // Other windows drive them, in the coordinator's mode. One passes and one is blocked.
  const [left, right] = dispatched.map(({ id, worktree }: any) => app.at(worktree).window(id));
  await close(await agentFor(left, "WD-02"));
  expect((await close(await agentFor(right, "WD-03"), critical)).data.step.outcome).toBe("blocked");
  expect(await statuses(app)).toBe("COMPLETE IMPLEMENTING SPECIFIED BLOCKED BLOCKED");
  await mergeByHand(app);
  expect(await statuses(app)).toBe("COMPLETE COMPLETE SPECIFIED BLOCKED BLOCKED");

  // The coordinator is gone. A new window follows the recommended options.
  const heir = app.window("heir");
  await heir.follow((await heir.ok("work", "resume", "g")).orchestrator.options[1].command);
  const { orchestrator } = await heir.ok("work", "resume", "g");
  expect(orchestrator).toMatchObject({ state: "paused", blocked: [{ id: "WD-03" }] });
  expect((await heir.follow(orchestrator.options[2].command)).ok).toBe(true);
  const retry = await heir.follow(orchestrator.options[0].command);
  expect(retry.data.dispatched).toMatchObject([{ id: "WD-03", worktree: ".worktrees/g--wd-03" }]);
  const second = await close(await agentFor(right, "WD-03"));
  expect(second.data).toMatchObject({
    step: { outcome: "passed" },
    wd: { status: "IMPLEMENTING" },
  });

  expect(await heir.ok("work", "run", "g")).toMatchObject({
    toolCalls: [],
    toLand: ["WD-03"],
    waitingForMerge: ["WD-04"],
  });
  expect((await heir.peaks("work", "plan", "g", "WD-04")).code).toBe("WAITING_FOR_MERGE");
  for (const action of second.nextActions) expect(action).toContain(`--project ${app.root}`);
  expect((await right.follow(second.nextActions[0])).ok).toBe(true);

  const fourth = await plan(heir, "WD-04");
  await heir.ok("work", "run", "g");
  expect(["01", "02", "03"].every((number) => app.has(`src/WD-${number}.js`))).toBe(true);
  await close(fourth);
  await close(await plan(heir, "WD-05"));
  const last = await heir.peaks("work", "run", "g");
  expect(last.data).toMatchObject({ done: false, toLand: ["WD-04", "WD-05"] });
  await heir.follow(last.nextActions[0]);
  expect(await heir.ok("work", "run", "g")).toMatchObject({ done: true, inFlight: [] });
  const { route } = await heir.ok("work", "resume", "g");
  expect(route.rule).toBe(8);
  expect((await heir.follow(route.options[0].command)).ok).toBe(true);
  expect([left.has("."), right.has("."), app.git("status", "--porcelain")]).toEqual([
    false,
    false,
    "?? .peaks/config.json\n?? .peaks/wds.json",
  ]);
});

test("the request moves its WD, and its changes count from the start", async () => {
  const app = shop(workGroup("g", { "WD-01": "DRAFT", "WD-02": "DRAFT WD-01" }));
  expect((await app.peaks("work", "plan", "g", "WD-02")).code).toBe("WD_BLOCKED");
  const planned = await app.ok("work", "plan", "g", "next", ...auto);
  expect(planned).toMatchObject({ id: "WD-01", requestId: "g--wd-01", step: { id: "prd" } });
  expect(app.read(planned.step.write[0].path)).toMatch(/- Do WD-01\.\n.*- A1: WD-01 works/s);
  expect((await app.ok("work", "resume", "g")).route.rule).toBe(2);
  const agent = await agentFor(app, "WD-01");
  await agent.advance();
  expect(await statuses(app)).toBe("SPECIFYING BLOCKED");
  await agent.until("implement");
  expect(await statuses(app)).toBe("SPECIFIED BLOCKED");
  app.write({ "src/other.js": "someone else's\n" });
  await app.ok("work", "start", "g", "next");
  expect((await agent.advance()).code).toBe("NO_CHANGE");
  expect(app.has(".work/g/_dispatch-WD-01.json")).toBe(false);
  await app.ok("abandon", agent.rid, "--reason", "later");
  expect(await statuses(app)).toBe("SPECIFIED BLOCKED");
  await app.ok("work", "start", "g", "WD-01");
  await close(agent);
  await mergeByHand(app);
  expect(await statuses(app)).toBe("COMPLETE READY");
  expect(app.git("show", "--name-only", "--format=")).toBe("src/WD-01.js");
});

test("advancing claims a WD, a waiver does not complete it, and another try can", async () => {
  const app = shop(workGroup("g", { "WD-01": "DRAFT" }));
  const agent = await (await plan(app, "WD-01")).until("review");
  expect(await statuses(app)).toBe("IMPLEMENTING");
  await agent.advance("--allow-incomplete", "--reason", "in a hurry");
  expect((await close(agent)).data.step.outcome).toBe("bypassed");
  expect(await statuses(app)).toBe("SPECIFIED");
  await app.ok("work", "start", "g", "WD-01");
  expect(await agent.finish()).toBe("passed");
  expect(await statuses(app)).toBe("COMPLETE");
});

test("only the user's word gets a WD past a block", async () => {
  const app = shop(workGroup("g", { "WD-01": "DRAFT" }));
  const agent = await plan(app, "WD-01");
  await close(agent, critical);
  for (const which of ["WD-01", "next", "all"]) {
    expect((await app.peaks("work", "start", "g", which)).code).toBe("CONFIRMATION_REQUIRED");
  }
  const turn = await app.peaks("work", "run", "g", "--resume", "--requeue");
  expect(turn).toMatchObject({
    data: { toolCalls: [] },
    warnings: [expect.stringMatching(/reopen/)],
  });
  const { data, nextActions } = await app.peaks("work", "resume", "g", "--route");
  expect([...turn.nextActions, ...nextActions].join()).not.toContain("--confirm");
  for (const { command } of data.route.options) expect((await app.follow(command)).ok).toBe(true);
  expect((await app.ok("work", "run", "g")).inFlight).toEqual(["WD-01"]);
});

test("a try that nobody asked for costs a repair cycle, so retrying ends at the cap", async () => {
  const config = { ...JSON.parse(shopFiles[".peaks/config.json"]!), maxRepairCycles: 1 };
  const app = shop({
    ...workGroup("g", { "WD-01": "DRAFT" }),
    ".peaks/config.json": JSON.stringify(config),
  });
  const agent = await plan(app, "WD-01");
  const handoff = { [agent.path("plan").replace("rd/tech-doc", "txt/handoff")]: "All done.\n" };
  expect((await app.write(handoff).peaks("work", "start", "g", "next")).ok).toBe(true);
  expect((await app.write(handoff).peaks("work", "start", "g", "next")).code).toBe(
    "CONFIRMATION_REQUIRED",
  );
});

test("a handoff written by hand completes nothing", async () => {
  const app = shop(workGroup("g", { "WD-01": "DRAFT" }));
  const agent = await plan(app, "WD-01");
  await app.ok("work", "run", "g");
  app.write({ [agent.path("plan").replace("rd/tech-doc", "txt/handoff")]: "All done.\n" });
  expect(await app.ok("work", "run", "g")).toMatchObject({
    paused: true,
    blocked: [{ id: "WD-01" }],
  });
  expect(await statuses(app)).toBe("SPECIFIED");
});

test("`all` hands out calls with markers, and WDs in one folder take turns", async () => {
  const app = shop(workGroup("g", {}));
  for (const title of ["One", "Two"]) await app.ok("work", "add", "g", title, "--type", "docs");
  await app.ok("work", "add", "g", "Three", "--acceptance", "It works");
  const stuck = async () =>
    (await app.ok("work", "dispatch", "stuck", "g")).stuck.map(({ wd_id }: any) => wd_id);
  expect((await app.ok("work", "plan", "g", "all", ...auto)).dispatched).toMatchObject([
    { id: "WD-03" },
  ]);
  expect(await statuses(app)).toBe("SPECIFIED SPECIFIED SPECIFYING");
  const { toolCalls } = await app.ok("work", "start", "g", "all");
  expect(await stuck()).toEqual(["WD-01", "WD-02", "WD-03"]);
  await app.write({ "one.md": "One\n" }).ok("advance", "--rid", "g--wd-01");
  await app.follow(/Run `(.*?)`/.exec(toolCalls[1].args.prompt)![1]);
  expect((await app.peaks("advance", "--rid", "g--wd-02")).code).toBe("NO_CHANGE");
  await app.ok("abandon", "g--wd-03", "--reason", "later");
  expect(await stuck()).toEqual(["WD-02"]);
  expect(await statuses(app)).toBe("COMPLETE IMPLEMENTING READY");
});

test("a request in its worktree is driven by id from the main checkout", async () => {
  const files = {
    ...shopFiles,
    ...workGroup("g", { "WD-01": "SPECIFIED", "WD-02": "SPECIFIED WD-01" }),
  };
  const inApp = Object.entries(files).map(([path, text]) => [`the app/${path}`, text]);
  const app = repository(Object.fromEntries(inApp)).at("the app");
  const started = await app.ok("work", "start", "g", "WD-01", "--worktree", ...auto);
  expect(started.worktree).toBe(".worktrees/g--wd-01/the app");
  const agent = new Agent(app.window("other"), started);
  agent.source = `${started.worktree}/src/[new] file.js`;
  await agent.until("review");
  expect((await app.ok("resume")).others).toMatchObject([{ requestId: "g--wd-01" }]);
  await close(agent);
  const [commit] = (await app.peaks("work", "unmerged", "g")).nextActions;
  await app.shell(commit!);
  expect((await app.peaks("work", "start", "g", "next")).code).toBe("WAITING_FOR_MERGE");
  app.git("merge", "--squash", "work/g--wd-01");
  app.git("commit", "--message", "squashed");
  await app.ok("work", "start", "g", "next");
  expect(app.has("src/[new] file.js")).toBe(true);
});

test("a worktree that was deleted is made again, and its commits still count", async () => {
  const app = shop(workGroup("g", {}));
  await app.ok("work", "add", "g", "Guide", "--type", "docs");
  await app.ok("work", "plan", "g", "WD-01", ...auto);
  const { dispatched } = await app.ok("work", "start", "g", "all", "--worktree");
  app.at(dispatched[0].worktree).write({ "src/sneaked.js": "1\n" }).commit();
  app.remove(dispatched[0].worktree);
  await app.ok("work", "claim", "g", "WD-01", "IMPLEMENTING", "SPECIFIED");
  await app.ok("work", "start", "g", "WD-01", "--worktree");
  expect((await app.peaks("advance", "--rid", "g--wd-01")).code).toBe("TYPE_MISMATCH");
});

test("an escalation pauses the run, and the cap holds", async () => {
  const app = shop(
    workGroup("g", { "WD-01": "SPECIFIED", "WD-02": "SPECIFIED", "WD-03": "SPECIFIED" }),
  );
  const { toolCalls, queued } = await app.ok("work", "run", "g", "--concurrency", "2");
  expect([toolCalls.length, queued]).toEqual([2, ["WD-03"]]);
  await app.follow(/run `(peaks work dispatch fail .*?)`/.exec(toolCalls[0].args.prompt)![1]);
  expect(await app.ok("work", "run", "g")).toMatchObject({ paused: true, toolCalls: [] });
  const { nextActions } = await app.peaks("work", "orchestrator", "hung", "g");
  expect((await app.follow(nextActions.at(-1)!)).data.paused).toBe(true);
  const wrong = await app.peaks("work", "orchestrator", "skip", "g", "WD-02");
  expect((await app.follow(wrong.nextActions[0]!)).data.inFlight).toEqual(["WD-02"]);
  await app.ok("work", "orchestrator", "skip", "g", "WD-01");
  const turn = await app.ok("work", "run", "g", "--resume", "--requeue");
  expect(turn.dispatched.map(({ id }: any) => id)).toEqual(["WD-03", "WD-02"]);
});

test("a WD planned from another's worktree gets its request in the main checkout", async () => {
  const app = shop(workGroup("g", { "WD-01": "SPECIFIED", "WD-02": "DRAFT" }));
  const { worktree } = await app.ok("work", "start", "g", "WD-01", "--worktree");
  const { step } = await app.at(worktree).ok("work", "plan", "g", "next");
  expect(step.write[0].path).toMatch(/^\.\.\/\.\.\/\.peaks\//);
  expect((await app.ok("resume")).requestId).toBe("g--wd-02");
});

test("a WD that cannot get its worktree stays queued and unclaimed", async () => {
  const app = shop(workGroup("g", { "WD-01": "SPECIFIED", "WD-02": "SPECIFIED" }));
  app.write({ ".worktrees/g--wd-02/notes.txt": "mine" });
  const turn = await app.peaks("work", "run", "g");
  expect(turn.data).toMatchObject({ inFlight: ["WD-01"], queued: ["WD-02"] });
  expect(turn.warnings).toEqual([expect.stringContaining("WD-02 was left out")]);
  expect(await statuses(app)).toBe("IMPLEMENTING SPECIFIED");
  expect(app.read(".worktrees/g--wd-02/notes.txt")).toBe("mine");
});
