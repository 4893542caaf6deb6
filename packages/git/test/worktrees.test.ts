import { folder, type Project, repository } from "@peaks/testkit";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { readStatus } from "../src/status.js";
import { commitDirty } from "../src/worktrees/commit.js";
import { describeVerdict } from "../src/worktrees/describe.js";
import { recordWorktrees, SavedWorktree } from "../src/worktrees/record.js";
import { recoverWorktrees } from "../src/worktrees/recover.js";
import { verifyWorktrees } from "../src/worktrees/verify.js";

const PATH = ".worktrees/my cart";
const BRANCH = "gse/sprint-04/feat/cart";
const TAG = "gse-backup/sprint-04-feat-cart-deleted";
const LINES = "1\n2\n3\n4\n5\n6\n";

const record = (app: Project) =>
  v.parse(v.array(SavedWorktree), recordWorktrees(app, readStatus(app)));

function withCart({ commits = true, name = "main" } = {}) {
  const app = repository({ "a.txt": LINES });
  app.git("branch", "--move", name);
  app.git("worktree", "add", "-b", BRANCH, PATH);
  const cart = app.at(PATH);
  if (commits) {
    cart.write({ "cart.txt": "cart\n" }).commit("cart");
    cart.write({ "a.txt": `${LINES}7\n` }).commit("seven");
  }
  const saved = record(app);
  const drop = () => {
    app.git("worktree", "remove", "--force", PATH);
    app.git("branch", "-D", BRANCH);
  };
  return { app, cart, saved, drop, verdict: (of = saved) => verifyWorktrees(app, of)[1] };
}

describe("a checkout that is there", () => {
  test("is OK, and a worktree inside another does not make that one dirty", () => {
    const { app, saved } = withCart();
    expect(verifyWorktrees(app, saved).map(describeVerdict)).toEqual([
      "OK . (main)",
      `OK ${PATH} (${BRANCH})`,
    ]);
  });

  test("counts new commits and sees uncommitted work", () => {
    const { cart, verdict } = withCart();
    cart.commit();
    cart.commit("again");
    cart.write({ "new.txt": "" });
    expect(verdict()).toMatchObject({ verdict: "CHANGED", newCommits: 2, dirty: true });
    expect(describeVerdict(verdict()!)).toBe(`CHANGED [DIRTY] ${PATH} (${BRANCH}): 2 new commits`);
  });

  test.each([
    [["commit", "--amend", "-m", "other"], 1],
    [["reset", "--hard", "HEAD~"], 0],
  ])("is CHANGED after %j", (rewrite, newCommits) => {
    const { cart, verdict } = withCart();
    cart.git(...rewrite);
    expect(verdict()).toMatchObject({ verdict: "CHANGED", newCommits });
  });

  test("is CHANGED when git does not know the recorded commit", () => {
    const saved = [{ path: ".", branch: "main", commit: "--abc", clean: true }];
    expect(verifyWorktrees(repository(), saved)[0]?.verdict).toBe("CHANGED");
  });

  test("mentions another branch and a detached HEAD", () => {
    const app = repository();
    const saved = record(app);
    app.git("switch", "--detach");
    expect(verifyWorktrees(app, saved).map(describeVerdict)).toEqual([
      "OK . (main): switched to a detached HEAD",
    ]);
    const detached = record(app);
    app.git("switch", "-c", "next");
    app.commit();
    expect(verifyWorktrees(app, detached).map(describeVerdict)).toEqual([
      "CHANGED . (detached): 1 new commit, switched to next",
    ]);
  });

  test("needs no git when it is the only one and HEAD has not moved", () => {
    const app = repository().write({ "new.txt": "" });
    const [status, noGit] = [readStatus(app), app.withEnv({ PATH: "" })];
    expect(verifyWorktrees(noGit, recordWorktrees(noGit, status), status)).toMatchObject([
      { path: ".", verdict: "OK", dirty: true },
    ]);
  });

  test("may have no commit yet", () => {
    const app = folder({ "a.txt": "" });
    app.git("init", "--initial-branch=main");
    const saved = record(app);
    expect(verifyWorktrees(app, saved)).toMatchObject([{ verdict: "OK", dirty: true }]);
    commitDirty(app, ".", "first");
    expect(verifyWorktrees(app, saved)).toMatchObject([{ verdict: "CHANGED", newCommits: 1 }]);
  });
});

describe("a worktree whose branch is gone too", () => {
  const merges = {
    "fast-forwarded": [["merge", "--ff-only", BRANCH]],
    merged: [["merge", "--no-ff", "-m", "merge", BRANCH]],
    squashed: [
      ["merge", "--squash", BRANCH],
      ["commit", "-m", "squash"],
    ],
    rebased: [
      ["commit", "--allow-empty", "-m", "other"],
      ["cherry-pick", `..${BRANCH}`],
    ],
  };
  test.each(Object.entries(merges))("is DELIVERED once %s", (_, steps) => {
    const { app, drop, verdict } = withCart({ name: "release" });
    for (const step of steps) app.git(...step);
    drop();
    app.write({ "cart.txt": "later\n" }).commit();
    const before = app.snapshot();
    expect(verdict()).toMatchObject({ verdict: "DELIVERED", recoverable: false });
    expect(app.snapshot()).toEqual(before);
  });

  test("is DELIVERED when squashed onto other changes to its files", () => {
    const { app, drop, verdict } = withCart();
    app.write({ "a.txt": `0\n${LINES}` }).git("commit", "-am", "zero");
    for (const step of merges.squashed) app.git(...step);
    drop();
    expect(verdict()?.verdict).toBe("DELIVERED");
  });

  test("is DELIVERED when it was merged before the checkpoint", () => {
    const { app, drop, verdict } = withCart();
    app.git("merge", BRANCH);
    const saved = record(app);
    drop();
    expect(verdict(saved)?.verdict).toBe("DELIVERED");
  });

  test("goes by the branch that the remote calls its default", () => {
    const { app, drop, verdict } = withCart();
    app.git("update-ref", "refs/remotes/origin/stable", BRANCH);
    app.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/stable");
    drop();
    expect(verdict()?.verdict).toBe("DELIVERED");
  });

  test("is LOST when only part of it arrived", () => {
    const { app, drop, verdict } = withCart();
    app.git("cherry-pick", BRANCH);
    drop();
    expect(verdict()).toMatchObject({ verdict: "LOST", recoverable: true });
  });

  test("is LOST when it had no commits of its own", () => {
    const { drop, verdict } = withCart({ commits: false });
    drop();
    expect(verdict()?.verdict).toBe("LOST");
  });

  test("is LOST when it was dirty, although its commits were merged", () => {
    const { app, cart, drop, verdict } = withCart();
    cart.write({ "draft.txt": "" });
    const saved = record(app);
    app.git("merge", BRANCH);
    drop();
    expect(verdict(saved)?.verdict).toBe("LOST");
  });

  test("is LOST for good once git has dropped the commit", () => {
    const { app, saved, drop, verdict } = withCart();
    drop();
    app.git("gc", "--prune=now");
    expect(verdict()).toMatchObject({ verdict: "LOST", recoverable: false });
    expect(recoverWorktrees(app, saved).failure?.code).toBe("RECOVERY_INCOMPLETE");
  });
});

describe("recovery", () => {
  test("recreates a MISSING worktree from its branch", () => {
    const { app, cart, saved, verdict } = withCart();
    app.git("worktree", "remove", PATH);
    expect(verdict()).toMatchObject({ verdict: "MISSING", recoverable: true });
    expect(recoverWorktrees(app, saved, `./${PATH}/`).data.recovered).toMatchObject([
      { from: BRANCH },
    ]);
    expect(cart.read("cart.txt")).toBe("cart\n");
    expect(recoverWorktrees(app, saved).data).toEqual({ recovered: [], skipped: [] });
    expect(() => recoverWorktrees(app, saved, "other")).toThrow(PATH);
  });

  test("brings staged files back into a folder that was deleted without a prune", () => {
    const { app, cart, saved, verdict } = withCart();
    cart.write({ "staged.txt": "kept" }).git("add", ".");
    app.remove(".worktrees");
    expect(verdict()?.verdict).toBe("MISSING");
    expect(recoverWorktrees(app, saved).failure).toBeUndefined();
    expect([cart.read("staged.txt"), cart.read("cart.txt")]).toEqual(["kept", "cart\n"]);
  });

  test("prefers the backup tag, which may hold later work", () => {
    const { app, cart, saved, drop } = withCart();
    app.git("tag", TAG, cart.write({ "late.txt": "" }).commit());
    drop();
    expect(recoverWorktrees(app, saved).data.recovered).toMatchObject([{ from: TAG }]);
    expect([cart.has("late.txt"), cart.git("branch", "--show-current")]).toEqual([true, BRANCH]);
  });

  test("passes over a backup tag that is older than the checkpoint", () => {
    const { app, saved, drop, verdict } = withCart();
    app.git("tag", TAG, "main");
    drop();
    recoverWorktrees(app, saved);
    expect(verdict()?.verdict).toBe("OK");
  });

  test("recreates a detached worktree from its commit", () => {
    const { app, cart, drop, verdict } = withCart();
    cart.git("switch", "--detach");
    const saved = record(app);
    drop();
    expect(verdict(saved)).toMatchObject({ verdict: "LOST", branch: null, recoverable: true });
    recoverWorktrees(app, saved);
    expect(verdict(saved)?.verdict).toBe("OK");
  });

  test("leaves other files in its place alone", () => {
    const { app, cart, saved, drop } = withCart();
    drop();
    cart.write({ "cart.txt": "mine" });
    const before = app.snapshot();
    expect(recoverWorktrees(app, saved).failure?.message).toContain("other files");
    expect(app.snapshot()).toEqual(before);
  });

  test("says where a branch is checked out instead", () => {
    const { app, saved } = withCart();
    app.git("worktree", "move", PATH, "moved");
    expect(recoverWorktrees(app, saved).failure?.message).toContain("checked out in moved");
  });
});

describe("committing", () => {
  test("takes everything but the worktrees inside", () => {
    const { app } = withCart();
    expect(commitDirty(app, ".", "nothing").commit).toBeUndefined();
    app.write({ "new.txt": "" });
    expect(commitDirty(app, ".", "--pause").commit).toBe(app.git("rev-parse", "HEAD"));
    expect(app.git("show", "--name-only", "--format=%s")).toBe("--pause\n\nnew.txt");
  });

  test("refuses conflict markers", () => {
    const { app } = withCart();
    app.write({ "a.txt": `${LINES}8\n` }).git("commit", "-am", "eight");
    expect(() => app.git("merge", BRANCH)).toThrow();
    expect(() => commitDirty(app, ".", "pause")).toThrow("unresolved conflicts in a.txt");
  });
});

test("a project in a subfolder keeps to its folder, and recovers whole worktrees", () => {
  const top = repository({ "web/a.txt": "", "api/b.txt": "" });
  const web = top.at("web");
  top.git("worktree", "add", "side");
  top.write({ "api/b.txt": "staged" }).git("add", "api");
  const saved = record(web);
  expect(saved).toMatchObject([{ path: ".", clean: true }, { path: "../side" }]);
  commitDirty(web.write({ "a.txt": "new" }), ".", "pause");
  expect(top.git("show", "--name-only", "--format=")).toBe("web/a.txt");
  top.git("worktree", "remove", "side");
  recoverWorktrees(web, saved);
  expect(verifyWorktrees(web, saved).map((one) => one.verdict)).toEqual(["CHANGED", "OK"]);
});
