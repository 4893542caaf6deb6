import { Agent, folder, type Project, shop, tick } from "@peaks/testkit";
import { describe, expect, test } from "vitest";

// A request through the ordinary life of a branch.

const lines = Array.from({ length: 30 }, (_, line) => `// line ${line}\n`).join("");

/** An agent at a step, on the branch `feat` of a clone. `teammate` pushes a commit to main from another clone. */
async function onBranch(step: string, ...flags: string[]) {
  const origin = folder();
  origin.git("clone", "--quiet", "--bare", shop({ "src/cart.js": lines }).root, ".");
  const [project, other] = [folder(), folder()];
  for (const clone of [project, other]) clone.git("clone", "--quiet", origin.root, ".");
  project.git("switch", "-c", "feat");
  const teammate = (files: Record<string, string> = { "src/tax.js": "// tax\n" }): string => {
    other.git("pull", "--quiet");
    const commit = other.write(files).commit("teammate");
    other.git("push", "--quiet");
    project.git("fetch", "--quiet");
    return commit;
  };
  const agent = await (await Agent.start(project, ...flags)).until(step);
  return { agent, project, teammate, other };
}

const runs = (project: Project) => project.read("runs").length;
const changed = async (project: Project) => (await project.ok("resume")).changedFiles;
const prune = (project: Project) => {
  project.git("reflog", "expire", "--expire=now", "--all");
  project.git("gc", "--quiet", "--prune=now");
};

describe("what git brings in is not the request's", () => {
  const ways = {
    "a rebase": [
      ["commit", "-qam", "work"],
      ["rebase", "origin/main"],
    ],
    "a pull with rebase": [
      ["commit", "-qam", "work"],
      ["pull", "--rebase", "origin", "main"],
    ],
    "a merge": [
      ["commit", "-qam", "work"],
      ["merge", "--no-edit", "origin/main"],
    ],
    "a pull around a stash": [["stash"], ["pull", "origin", "main"], ["stash", "pop"]],
    "a rebase with autostash": [["rebase", "--autostash", "origin/main"]],
    "a rebase from another branch": [
      ["commit", "-qam", "work"],
      ["switch", "main"],
      ["pull"],
      ["rebase", "main", "feat"],
    ],
    "a new branch from the newer main": [
      ["stash"],
      ["switch", "-c", "again", "origin/main"],
      ["stash", "pop"],
    ],
    "a merge and a squash": [
      ["commit", "-qam", "work"],
      ["merge", "--no-edit", "origin/main"],
      ["reset", "--soft", "origin/main"],
      ["commit", "-qm", "all"],
    ],
    "a pull and an amend of what it brought": [
      ["stash"],
      ["pull", "origin", "main"],
      ["stash", "pop"],
      ["commit", "-qa", "--amend", "-m", "both"],
    ],
    "a rebase whose reflog is expired": [
      ["commit", "-qam", "work"],
      ["rebase", "origin/main"],
      ["reflog", "expire", "--expire=now", "--all"],
    ],
  };

  test.each(Object.entries(ways))(
    "%s keeps the reviews and runs the tests again",
    async (_, commands) => {
      const { agent, project, teammate } = await onBranch("qa");
      const theirs = teammate();
      for (const command of commands) project.git(...command);
      expect(await project.ok("resume")).toMatchObject({
        step: "qa",
        staleArtifacts: [],
        changedFiles: ["src/cart.js"],
      });
      expect((await agent.work().advance()).data.step.outcome).toBe("passed");
      expect(runs(project)).toBe(2);
      expect(project.read(agent.step.handoff)).toContain(`rollback point: ${theirs}`);
      expect(project.read(agent.step.handoff)).not.toContain("tax.js");
    },
  );

  test.each(Object.entries(ways).slice(0, -1))(
    "%s keeps them where the teammate edited the same file",
    async (_, commands) => {
      const { agent, project, teammate } = await onBranch("qa");
      agent.work();
      tick();
      teammate({ "src/cart.js": lines.replace("line 2\n", "their line\n") });
      for (const command of commands) project.git(...command);
      expect((await project.ok("request", "diff", agent.rid)).diff).not.toContain("their line");
      expect((await agent.advance()).data.step.outcome).toBe("passed");
    },
  );

  test("an edit that is slipped into the rebase outdates them", async () => {
    const { agent, project, teammate } = await onBranch("qa");
    teammate({ "src/cart.js": lines.replace("line 2\n", "their line\n") });
    project.commit("work");
    project.git(
      "rebase",
      "origin/main",
      "--exec",
      "sed -i 's/line 15/mine/' src/cart.js && git commit -qa --amend --no-edit",
    );
    const { step } = (await agent.next()).data;
    expect(step.id).toBe("review");
    expect((await project.follow(step.diff)).data.diff.match(/^[-+][^-+].*/gm)).toEqual([
      "-// line 15",
      "+// mine",
    ]);
  });

  test("a file that is slipped into a merge commit is the request's", async () => {
    const { project, teammate } = await onBranch("qa");
    teammate();
    project.commit("work");
    project.git("merge", "--no-commit", "origin/main");
    project.write({ "src/extra.js": "1" }).commit("merge");
    expect(await project.ok("resume")).toMatchObject({
      step: "review",
      changedFiles: ["src/extra.js", "src/cart.js"],
    });
  });

  test.each([[[]], [["--no-ff"]]])("merging a teammate's commit %j is no work", async (flags) => {
    const { agent, project, teammate } = await onBranch("implement");
    teammate();
    project.git("merge", "--no-edit", ...flags, "origin/main");
    expect((await agent.advance()).code).toBe("NO_CHANGE");
  });

  test("a commit made on main in the same checkout, by the same author, is brought in", async () => {
    const { agent, project } = await onBranch("implement");
    agent.code().project.commit();
    project.git("switch", "main");
    project.write({ "src/tax.js": "1" }).commit();
    project.git("switch", "feat");
    project.git("rebase", "main");
    expect(await changed(project)).toEqual(["src/cart.js"]);
  });

  test("earlier commits of the branch stay out through a rebase", async () => {
    const { project, teammate, agent: first } = await onBranch("prd");
    await project.ok("abandon", first.rid, "--reason", "too early");
    project
      .write({ "src/earlier.js": "1" })
      .edit("src/cart.js", "line 9\n", "earlier\n")
      .commit("earlier");
    const agent = await (await Agent.start(project, "--id", "later")).until("qa");
    project.commit("work");
    teammate();
    project.git("rebase", "origin/main");
    expect(await agent.finish()).toBe("passed");
    expect(await project.ok("sc", "boundary", "--slice-id", "later")).toMatchObject({
      files: ["src/cart.js"],
      rollbackPoint: project.git("rev-parse", "HEAD~"),
    });
  });
});

describe("its own commits stay its own", () => {
  test("after a push, and a teammate's commit on top of them", async () => {
    const { agent, project, teammate } = await onBranch("qa");
    project.commit("work");
    project.git("push", "--quiet", "origin", "feat:main");
    teammate({
      "src/cart.js": project.read("src/cart.js").replace("line 2\n", "their line\n"),
      "src/tax.js": "1",
    });
    project.git("pull", "--quiet", "origin", "main");
    expect(await project.ok("resume")).toMatchObject({ step: "qa", changedFiles: ["src/cart.js"] });
    expect(await agent.finish()).toBe("passed");
  });

  test.each([
    [["merge", "feat"]],
    [["merge", "--no-ff", "--no-edit", "feat"]],
    [["merge", "--squash", "feat"]],
    [["cherry-pick", "feat"]],
  ])("on main after %j", async (command) => {
    const { agent, project } = await onBranch("qa");
    project.commit("work");
    project.git("switch", "main");
    project.git(...command);
    expect(await project.ok("resume")).toMatchObject({ step: "qa", changedFiles: ["src/cart.js"] });
    expect(await agent.finish()).toBe("passed");
  });

  test("a later commit on a branch that peaks never saw does not come back as a teammate's", async () => {
    const { project } = await onBranch("qa");
    project.git("switch", "-c", "side");
    project.commit("work");
    project.write({ "src/late.js": "1" }).commit("late");
    project.git("switch", "feat");
    project.git("merge", "side");
    expect((await project.ok("resume")).step).toBe("review");
  });
});

describe("old commits need not survive", () => {
  test("an amend and a prune keep the reviews and the test run", async () => {
    const { agent, project } = await onBranch("review");
    project.commit("work");
    await agent.until("qa");
    project.git("commit", "--amend", "-m", "reworded");
    prune(project);
    expect((await agent.work().advance()).data.step.outcome).toBe("passed");
    expect(runs(project)).toBe(1);
  });

  test.each([true, false])(
    "work amended into the base commit is still told from it, pruned: %s",
    async (pruned) => {
      const project = shop();
      project.write({ "src/older.js": "1" }).commit("older");
      const agent = await Agent.start(project, "--type", "docs");
      project.write({ "README.md": "# The shop\n" }).git("commit", "-qa", "--amend", "-m", "both");
      if (pruned) prune(project);
      expect(await changed(project)).toEqual(["README.md"]);
      expect((await agent.advance()).data.step.outcome).toBe("passed");
    },
  );
});

describe("a request belongs to the branch that holds its change", () => {
  test.each([
    ["implement", "src/other.js"],
    ["review", "src/cart.js"],
    ["qa", "README.md"],
  ])("at %s, an edit to %s on another branch passes nothing", async (step, file) => {
    const { agent, project } = await onBranch(step);
    agent.code().project.commit("work");
    project.git("switch", "main");
    project.write({ [file]: "// something else\n" });
    const refusal = await agent.work().advance("--allow-incomplete", "--reason", "hurry");
    expect(refusal).toMatchObject({
      code: "WRONG_BRANCH",
      nextActions: ["git switch -- feat", expect.any(String)],
    });
    expect((await project.cli(["resume"])).stdout).toContain("on the branch feat");
    project.git("stash", "-u");
    await project.shell(refusal.nextActions[0]!);
    expect(await agent.finish()).toBe("passed");
  });

  test.each([[["switch", "-c", "other"]], [["branch", "-m", "other"]]])(
    "%j carries it along",
    async (command) => {
      const { agent, project } = await onBranch("review");
      project.git(...command);
      agent.code().project.commit("work");
      expect(await agent.finish()).toBe("passed");
    },
  );

  test("a branch kept as a backup does not claim work that was amended since", async () => {
    const { agent, project } = await onBranch("review");
    project.commit("work");
    await project.ok("session", "checkpoint");
    project.git("switch", "-c", "backup");
    project.git("switch", "feat");
    agent.code().project.git("commit", "-qa", "--amend", "-m", "better");
    expect(await agent.finish()).toBe("passed");
  });

  test.each([[["-u"]], [[]]])("resume names the stash %j, and outdates nothing", async (flags) => {
    const { agent, project } = await onBranch("implement");
    project.write({ "test/new.test.js": "1" });
    await agent.until("qa");
    project.git("stash", ...flags);
    const found = await project.ok("resume");
    expect(found).toMatchObject({
      step: "qa",
      staleArtifacts: [],
      elsewhere: { stash: "stash@{0}" },
    });
    expect((await agent.work().advance()).code).toBe("WRONG_BRANCH");
    await project.shell(found.elsewhere.command);
    expect((await agent.advance()).data.step.outcome).toBe("passed");
    expect(runs(project)).toBe(1);
  });

  test("work on another branch can be left behind, on the record", async () => {
    const { agent, project } = await onBranch("review");
    project.commit("work");
    project.git("switch", "main");
    await project.ok(
      "request",
      "rebase",
      agent.rid,
      "--base-ref",
      "HEAD",
      "--reason",
      "begin again",
    );
    expect(await agent.code().finish()).toBe("passed");
  });

  test.each(["merge", "rebase"])("no gate passes in the middle of a %s", async (verb) => {
    const { agent, project, teammate } = await onBranch("implement");
    agent.code().project.write({ "README.md": "mine\n" }).commit("work");
    teammate({ "README.md": "theirs\n" });
    expect(() => project.git(verb, "origin/main")).toThrow();
    expect((await agent.advance("--allow-incomplete", "--reason", "hurry")).code).toBe(
      "MERGE_IN_PROGRESS",
    );
    project.write({ "README.md": "both\n" }).git("add", "README.md");
    expect((await agent.advance()).code).toBe("MERGE_IN_PROGRESS");
    project.git("-c", "core.editor=true", verb, "--continue");
    expect(await agent.finish()).toBe("passed");
  });
});

describe("work that shares the checkout", () => {
  test.each([false, true])(
    "what a later request closed with is not the earlier one's, committed: %s",
    async (committed) => {
      const { agent: earlier, project } = await onBranch("qa");
      const later = await Agent.start(project, "--id", "later");
      later.source = "src/tax.js";
      await later.until("implement");
      project.edit("src/cart.js", "line 2\n", "later line\n");
      expect(await later.finish()).toBe("passed");
      if (committed) project.commit("both");
      expect(await project.ok("resume")).toMatchObject({
        requestId: earlier.rid,
        step: "qa",
        changedFiles: ["src/cart.js"],
      });
      expect((await project.ok("request", "diff", earlier.rid)).diff).not.toContain("later line");
      expect(await earlier.finish()).toBe("passed");
    },
  );

  test("a later request keeps what it has implemented when an earlier one closes over it", async () => {
    const { agent: earlier, project } = await onBranch("review");
    const later = await Agent.start(project, "--id", "later");
    later.source = "src/tax.js";
    await later.until("qa");
    expect(await earlier.finish()).toBe("passed");
    expect(await project.ok("resume")).toMatchObject({ step: "qa", changedFiles: ["src/tax.js"] });
    expect(await later.finish()).toBe("passed");
  });

  test("what was uncommitted at the start stays out when it is committed, cleaned away or edited on", async () => {
    const project = shop({ "src/cart.js": lines }).write({
      "src/draft.js": "1",
      "src/kept.js": "1",
    });
    const agent = await (
      await Agent.start(project.edit("src/cart.js", "line 2\n", "older\n"))
    ).until("qa");
    project.remove("src/draft.js");
    project.commit();
    expect(await project.ok("resume")).toMatchObject({ step: "qa", changedFiles: ["src/cart.js"] });
    expect((await project.ok("request", "diff", agent.rid)).diff).not.toContain("older");
  });
});

describe("work that has left the tree is missed", () => {
  const edit = (project: Project, line: number) =>
    project.edit("src/cart.js", `line ${line}\n`, `edited ${line}\n`);
  const commit = ["commit", "-qam", "work"];

  test.each<[string, string[][], string[][], object]>([
    ["a stash", [], [["stash"], ["switch", "-c", "hot"]], { stash: "stash@{0}" }],
    [
      "a branch that it was moved to",
      [commit],
      [
        ["branch", "moved"],
        ["reset", "--hard", "origin/main"],
      ],
      { branch: "moved" },
    ],
    [
      "a detached HEAD",
      [["switch", "--detach"], commit],
      [["switch", "main"]],
      { commit: expect.any(String) },
    ],
  ])("in %s, though the same file is edited here", async (_, before, after, place) => {
    const { agent, project } = await onBranch("implement");
    edit(project, 3);
    for (const command of before) project.git(...command);
    await agent.advance();
    for (const command of after) project.git(...command);
    edit(project, 20);
    expect((await agent.work().advance()).code).toBe("WRONG_BRANCH");
    const { elsewhere } = await project.ok("resume");
    expect(elsewhere).toMatchObject(place);
    expect((await project.ok("statusline")).line).toContain("review · blocked");
    project.git("checkout", ".");
    await project.shell(elsewhere.command);
    expect(await agent.finish()).toBe("passed");
  });

  test("in a stash that peaks never saw, but only on another branch", async () => {
    const { agent, project } = await onBranch("implement");
    edit(project, 3).git("stash");
    edit(project, 20);
    expect((await project.ok("resume")).elsewhere).toBeUndefined();
    project.git("switch", "-c", "other");
    const { code, data } = await agent.advance();
    expect(code).toBe("WRONG_BRANCH");
    await project.follow(/`(.*)`/.exec(data.problems[0].message)![1]!);
    expect(await agent.finish()).toBe("passed");
  });

  test("but not in a backup of work that is being done again", async () => {
    const { agent, project } = await onBranch("implement");
    edit(project, 3).commit("work");
    await agent.advance();
    project.git("branch", "backup");
    project.git("reset", "--hard", "origin/main");
    project.edit("src/cart.js", "line 3\n", "better\n");
    expect(await agent.finish()).toBe("passed");
  });

  test("and a stash of more work, which peaks never saw, is named but stops no gate", async () => {
    const { agent, project } = await onBranch("implement");
    edit(project, 3).commit("half");
    project.write({ "src/rest.js": "rest\n" }).git("stash", "--include-untracked");
    expect((await project.peaks("resume")).warnings).toEqual([
      "stash@{0}, made since this began, has changes to src/rest.js.",
    ]);
    project.git("stash", "apply");
    expect((await project.peaks("resume")).warnings).toEqual([]);
    project.remove("src/rest.js");
    expect(await agent.finish()).toBe("passed");
  });
});

describe("the same patch is the same change", () => {
  const pulls = [["--rebase"], ["--no-rebase", "--no-edit"]].map((flags) => [flags]);
  const diffOf = async ({ project, rid }: Agent) => project.ok("request", "diff", rid);
  async function reviewed(files = {}) {
    const found = await onBranch("implement");
    found.project.edit("src/cart.js", "line 3\n", "mine\n").write(files);
    await found.agent.advance();
    (await found.agent.until("qa")).project.commit("work");
    return found;
  }

  test.each(pulls)("in a file that a teammate renamed, after a pull %j", async (flags) => {
    const { agent, project, teammate, other } = await reviewed();
    other.git("mv", "src/cart.js", "src/basket.js");
    teammate({});
    project.git("pull", ...flags, "origin", "main");
    expect(await diffOf(agent)).toMatchObject({ files: ["src/basket.js"] });
    expect((await agent.work().advance()).data.step.outcome).toBe("passed");
  });

  test.each(pulls)("after a conflict in a pull %j, if both sides are kept", async (flags) => {
    const { agent, project, teammate } = await reviewed();
    const theirs = lines.replace("line 4\n", "theirs\n");
    teammate({ "src/cart.js": theirs });
    expect(() => project.git("pull", ...flags, "origin", "main")).toThrow();
    project.write({ "src/cart.js": theirs.replace("line 3\n", "mine\n") }).git("add", "src");
    project.git(
      "-c",
      "core.editor=true",
      flags[0] === "--rebase" ? "rebase" : "merge",
      "--continue",
    );
    expect((await project.ok("resume")).staleArtifacts).toEqual([]);
    project.edit("src/cart.js", "mine", "mine too");
    expect((await project.ok("resume")).staleArtifacts).toHaveLength(3);
    project.git("checkout", "src");
    expect((await agent.work().advance()).data.step.outcome).toBe("passed");
  });

  test("beside a teammate's commit with one identical file", async () => {
    const { agent, project, teammate } = await reviewed({ VERSION: "2\n" });
    teammate({ VERSION: "2\n", "src/tax.js": "// tax\n" });
    project.git("pull", "--no-rebase", "--no-edit", "origin", "main");
    expect((await diffOf(agent)).files).toEqual(["src/cart.js"]);
    expect((await agent.work().advance()).data.step.outcome).toBe("passed");
  });

  test("squashed upstream onto a teammate's edit of its file", async () => {
    const { agent, project, teammate } = await reviewed();
    await project.ok("session", "checkpoint");
    const theirs = lines.replace("line 20\n", "theirs\n");
    teammate({ "src/cart.js": theirs });
    teammate({ "src/cart.js": theirs.replace("line 3\n", "mine\n") });
    project.git("switch", "main");
    project.git("pull");
    project.git("branch", "-D", "feat");
    expect((await diffOf(agent)).diff.match(/^\+\/.*/gm)).toEqual(["+// mine"]);
    expect((await agent.work().advance()).data.step.outcome).toBe("passed");
  });

  test("on the default branch, after a pull whose reflog is expired", async () => {
    const { agent, project, teammate } = await reviewed();
    project.git("switch", "-C", "main");
    teammate();
    project.git("pull", "--rebase", "origin", "main");
    prune(project);
    expect((await diffOf(agent)).files).toEqual(["src/cart.js"]);
  });

  test("when another request closes on a branch that is not merged", async () => {
    const { agent, project } = await reviewed();
    project.git("switch", "-c", "second", "main");
    const other = await Agent.start(project, "--id", "other");
    expect(await other.finish()).toBe("passed");
    project.commit("other");
    project.git("switch", "feat");
    expect((await diffOf(agent)).diff.match(/^[+-]\/.*/gm)).toEqual(["-// line 3", "+// mine"]);
  });

  test("when a request that began beside it closes with all its files", async () => {
    const { agent, project } = await onBranch("implement");
    const other = await Agent.start(project, "--id", "other");
    other.source = "src/tax.js";
    await agent.until("review");
    expect(await other.finish()).toBe("passed");
    expect((await diffOf(agent)).files).toEqual(["src/cart.js"]);
  });
});
