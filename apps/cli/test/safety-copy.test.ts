import { chmodSync } from "node:fs";
import { join } from "node:path";
import { Agent, agentAt, folder, run, shop, unprivileged, workGroup } from "@peaks/testkit";
import { expect, test } from "vitest";

test.each(["prd", "plan", "implement", "review", "qa"])(
  "git clean at %s loses no request",
  async (step) => {
    const { project, rid } = await agentAt(step);
    await project.ok("pause", "--note", "lunch");
    const { entries } = await project.ok("log", "--rid", rid);
    project.git("clean", "-xdf");
    const window = project.window("new");
    const before = project.snapshot();
    const found = await window.ok("resume");
    expect(found).toMatchObject({
      requestId: rid,
      step,
      inSafetyCopy: true,
      paused: true,
      checkpoint: { note: "lunch" },
    });
    expect((await window.peaks("advance", "--rid", rid)).code).toBe("RESUME_REQUIRED");
    expect(project.snapshot()).toEqual(before);

    const agent = new Agent(
      window,
      (await window.follow(`${found.options[0].command} --mode full-auto`)).data,
    );
    const history = (list: any[]) => list.filter(({ kind }) => kind !== "checkpoint");
    expect(history((await window.ok("log", "--rid", rid)).entries)).toEqual(history(entries));
    expect(await agent.finish()).toBe("passed");
  },
);

test("a review that was outdated stays so when it comes back, with its secret redacted", async () => {
  const agent = (await agentAt("review")).work({
    "code-review": `Saw ghp_${"k7".repeat(18)}.\n\nverdict: pass\n`,
  });
  await agent.advance();
  await agent.code().advance();
  agent.project.git("clean", "-xdf");
  await agent.project.ok("resume", "--accept");
  expect((await agent.project.ok("resume")).staleArtifacts).toHaveLength(3);
  expect(agent.project.read(agent.path("code-review"))).toContain("[REDACTED]");
});

test("a ledger that is deleted alone is read from the copy", async () => {
  const agent = (await agentAt("qa")).code();
  agent.project.remove(agent.path("prd").replace(/prd\/.*/, "ledger"));
  expect((await agent.advance()).code).toBe("EVIDENCE_STALE");
});

async function inWorktree(step: string) {
  const project = shop(workGroup("g", { "WD-01": "SPECIFIED" }));
  const started = await project.ok(
    "work",
    "start",
    "g",
    "WD-01",
    "--worktree",
    "--mode",
    "full-auto",
  );
  const worktree = project.at(started.worktree);
  await new Agent(worktree, await worktree.ok("next", "--rid", "g--wd-01")).until(step);
  worktree.commit("work");
  expect((await project.ok("resume")).inSafetyCopy).toBeUndefined();
  project.git("worktree", "remove", "--force", started.worktree);
  return { project, branch: started.branch };
}

test("a finished request outlives its worktree, until reconcile drops it", async () => {
  const { project } = await inWorktree("done");
  expect(await project.ok("resume", "--rid", "g--wd-01")).toMatchObject({
    kind: "complete",
    outcome: "passed",
  });
  expect((await project.ok("request", "list")).requests).toMatchObject([
    { requestId: "g--wd-01", complete: true },
  ]);
  expect((await project.ok("workspace", "reconcile", "--apply")).droppedCopies).toEqual([]);
  expect(
    (await project.ok("workspace", "reconcile", "--apply", "--older-than", "0")).droppedCopies,
  ).toHaveLength(1);
  expect((await project.ok("request", "list")).requests).toEqual([]);
});

test("an open request outlives its worktree, and says which branch has its code", async () => {
  const { project, branch } = await inWorktree("qa");
  await project.ok("workspace", "reconcile", "--apply", "--older-than", "0");
  expect(await project.ok("resume")).toMatchObject({
    requestId: "g--wd-01",
    step: "qa",
    elsewhere: { branch },
  });
  const agent = new Agent(project, await project.ok("resume", "--accept", "--mode", "full-auto"));
  project.git("merge", branch);
  expect(await agent.finish()).toBe("passed");
});

test("a worktree that took its request along is still reported, and recovered", async () => {
  const project = shop(workGroup("g", { "WD-01": "SPECIFIED" }));
  await project.ok("work", "start", "g", "WD-01", "--worktree");
  await project.ok("session", "checkpoint");
  const path = ".worktrees/g--wd-01";
  project.git("worktree", "remove", "--force", path);
  expect((await project.ok("resume")).worktrees[1]).toMatchObject({ path, verdict: "MISSING" });
  await project.ok("worktree", "recover");
  expect((await project.at(path).ok("resume", "--accept")).requestId).toBe("g--wd-01");
});

test("with a read-only .git, everything else works", async () => {
  const project = shop().withEnv({ HOME: folder().root });
  const cli = unprivileged(project);
  chmodSync(join(project.root, ".git"), 0o555);
  const peaks = async (...args: string[]) =>
    JSON.parse(
      (
        await run(process.execPath, [...cli, ...args, "--json"], {
          cwd: project.root,
          env: project.env,
        })
      ).stdout,
    );
  await peaks("start", "Explain", "--type", "docs");
  project.write({ "README.md": "# The shop\n" });
  expect(await peaks("advance")).toMatchObject({
    data: { step: { outcome: "passed" } },
    warnings: [],
  });
  expect(project.has(".git/peaks")).toBe(false);
  chmodSync(join(project.root, ".git"), 0o755);
});

test("the versions that a review covered come back too, and a new request cannot take the id", async () => {
  const project = shop().write({ "src/cart.js": "// uncommitted at the start\n" });
  const agent = await (await Agent.start(project)).until("qa");
  project.git("clean", "-xdf");
  expect((await project.peaks("start", "Add discount")).code).toBe("REQUEST_EXISTS");
  expect(JSON.stringify(await project.peaks("project", "dashboard"))).toContain("safety copy");
  await project.ok("resume", "--accept");
  agent.code("// later");
  const added = async (...flags: string[]) =>
    (await project.ok("request", "diff", agent.rid, ...flags)).diff.match(/^\+\/.*/gm);
  expect(await added()).toEqual([expect.stringContaining("change"), "+// later"]);
  expect(await added("--since-review")).toEqual(["+// later"]);
});
