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
  return project;
}

test("a finished request outlives its worktree, until reconcile drops it", async () => {
  const project = await inWorktree("done");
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

const OWN = ".worktrees/g--wd-01";

/** A WD at QA whose worktree is removed with some of its work committed, and some not. */
async function removedAtQa() {
  const config = { checks: { test: "sh test/run.sh" }, setup: "echo >> runs; echo > installed" };
  const project = shop({
    ...workGroup("g", { "WD-01": "SPECIFIED" }),
    ".gitignore": "runs\npinned\ninstalled\n",
    ".peaks/config.json": JSON.stringify(config),
  });
  await project.ok("work", "start", "g", "WD-01", "--worktree", "--mode", "full-auto");
  const worktree = project.at(OWN);
  const agent = new Agent(worktree, await worktree.ok("next", "--rid", "g--wd-01"));
  await agent.until("implement");
  agent.code().project.commit("half");
  worktree.write({ "src/new.js": "export const fresh = 1;\n" });
  await agent.until("qa");
  const code = () => [worktree.read("src/cart.js"), worktree.read("src/new.js")];
  const written = code();
  project.git("worktree", "remove", "--force", OWN);
  const isBack = async () => {
    expect(code()).toEqual(written);
    expect([worktree.has("installed"), project.has("src/new.js")]).toEqual([true, false]);
    const again = new Agent(worktree, await worktree.ok("next", "--rid", "g--wd-01"));
    expect(again.step.id).toBe("qa");
    return again;
  };
  return { project, isBack };
}

test("resume and work resume agree on a WD that went with its worktree, and bring that back", async () => {
  const { project, isBack } = await removedAtQa();
  await project.ok("workspace", "reconcile", "--apply", "--older-than", "0");
  const found = await project.ok("resume");
  expect(found).toMatchObject({
    step: "qa",
    returnsTo: OWN,
    staleArtifacts: [],
    worktrees: [{ path: OWN, verdict: "MISSING" }],
  });
  expect(found.elsewhere).toBeUndefined();
  const { command } = found.options[0];
  expect((await project.peaks("work", "resume", "g")).nextActions).toEqual([command]);
  expect((await project.follow(`${command} --mode full-auto`)).data.worktree).toBe(OWN);
  expect(await (await isBack()).finish()).toBe("passed");
  await project.ok("work", "land", "g");
  expect(project.has("src/new.js")).toBe(true);
});

test("worktree recover knows it too, and says what is left to do", async () => {
  const { project, isBack } = await removedAtQa();
  await project.follow((await project.peaks("worktree", "recover")).nextActions[0]!);
  await isBack();
});

test("work start brings it back, even with its branch deleted", async () => {
  const { project, isBack } = await removedAtQa();
  project.git("branch", "--delete", "--force", "work/g--wd-01");
  expect((await project.ok("work", "start", "g", "WD-01")).worktree).toBe(OWN);
  await isBack();
});

test("it comes to the main checkout if that has taken its branch", async () => {
  const { project } = await removedAtQa();
  project.git("switch", "work/g--wd-01");
  expect((await project.ok("resume", "--accept")).step.id).toBe("qa");
  expect([project.has("src/new.js"), project.has(OWN)]).toEqual([true, false]);
});

test("accepting brings back cleaned and reset code, and overwrites no later edit", async () => {
  const project = shop({ ".gitattributes": "*.txt eol=crlf\n", "src/old.js": "1\n" });
  const agent = await (await Agent.start(project)).until("implement");
  const files = { "src/a/new.js": "2\n", "src/words.txt": "a\r\n", "src/redone.js": "3\n" };
  project.write(files).remove("src/old.js");
  await agent.until("qa");
  const cart = project.read("src/cart.js");
  project.git("reset", "--hard");
  project.git("clean", "-xdf");
  project.write({ "src/redone.js": "4\n" });
  expect((await project.peaks("resume")).warnings.join()).toMatch(/new\.js.* are gone\. Resuming/);
  expect((await project.ok("resume", "--accept")).brought).toHaveLength(4);
  const expected = { ...files, "src/cart.js": cart, "src/redone.js": "4\n" };
  expect(Object.keys(expected).map((path) => project.read(path))).toEqual(Object.values(expected));
  expect(project.has("src/old.js")).toBe(false);
});

test("code that is reset under a request comes back only on the user's word", async () => {
  const { project } = await agentAt("qa");
  const cart = project.read("src/cart.js");
  project.git("reset", "--hard");
  const [, command] = /are gone\. `(.*?)`/.exec((await project.peaks("resume")).warnings.join())!;
  expect((await project.follow(command!)).data.step.id).toBe("qa");
  expect(project.read("src/cart.js")).toBe(cart);

  project.git("checkout", ".");
  await project.ok("resume", "--accept");
  expect(project.read("src/cart.js")).not.toBe(cart);
});

test("a file that is too large to keep is named as lost", async () => {
  const agent = await agentAt("implement");
  await agent.project.write({ "src/big.js": "1\n".repeat(600_000) }).ok("pause");
  agent.project.git("clean", "-xdf");
  const { warnings } = await agent.project.peaks("resume", "--accept");
  expect(warnings.join()).toContain("src/big.js cannot be brought back");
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
