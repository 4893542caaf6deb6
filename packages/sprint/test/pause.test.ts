import { chmodSync } from "node:fs";
import { join } from "node:path";
import { folder, repository } from "@peaks/testkit";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { acceptSprint, repairSprint } from "../src/accept.js";
import { pauseSprint } from "../src/pause.js";
import { resumeSprint } from "../src/resume.js";
import {
  BACKLOG,
  BRANCH,
  backlog,
  CHECKPOINT,
  PAUSED,
  runningSprint,
  STATUS,
  status,
  WORKTREE,
} from "./fixture.js";

describe("pause", () => {
  test("writes the checkpoint and changes two values of status.yaml", async () => {
    const { app, cart } = runningSprint({ ".gse/profile.yaml": "user: {name: dev}" });
    cart.write({ "draft.js": "" });
    const { data, warnings } = await pauseSprint(app, { note: `a: b\nghp_${"a1".repeat(15)}` });
    expect(data.checkpoint).toMatch(/^checkpoint-\d{4}-\d\d-\d\d-\d{4}\.yaml$/);
    expect(parse(app.read(data.path))).toMatchObject({
      user: "dev",
      last_task: "TASK-002",
      note: "a: b\n[REDACTED]",
      status_snapshot: { current_sprint: 4, last_activity: "/gse:produce", health_score: 7.5 },
      git_state: {
        current_branch: "main",
        head: app.git("rev-parse", "HEAD"),
        worktrees: [{ path: WORKTREE, branch: BRANCH, task: "TASK-002", clean: false }],
      },
    });
    expect(parse(app.read(data.path)).backlog_sprint_snapshot.tasks).toEqual({
      "TASK-001": { status: "done", branch: null },
      "TASK-002": { status: "in-progress", complexity: 3, branch: BRANCH },
    });
    expect(app.read(STATUS)).toBe(
      status.replace("false", "true").replace('""', `"${data.checkpoint}"`),
    );
    expect(warnings).toEqual([`Uncommitted work stays in: ${WORKTREE}`]);
  });

  test("never overwrites a checkpoint, and the greatest name is the newest", async () => {
    const app = folder({ [STATUS]: status });
    app.now = () => new Date(2026, 2, 1, 9, 5);
    const all = await Promise.all([1, 2, 3].map(() => pauseSprint(app)));
    const names = all.map(({ data }) => data.checkpoint).sort();
    expect([new Set(names).size, names[0]]).toEqual([3, "checkpoint-2026-03-01-0905.yaml"]);
    expect(resumeSprint(app).data.checkpoint).toBe(names[2]);
  });

  test.each([
    [undefined, undefined, 0],
    [undefined, true, 1],
    [false, true, 0],
    [true, false, 1],
  ])("with commit %s and auto_commit_on_pause %s makes %i commits", async (commit, auto, made) => {
    const { app, cart } = runningSprint({
      ".gse/config.yaml": `git: {auto_commit_on_pause: ${auto ?? ""}}`,
    });
    cart.write({ "draft.js": "" });
    await pauseSprint(app, { commit });
    expect(cart.git("rev-list", "--count", "HEAD")).toBe(String(2 + made));
  });

  test("commits a task's worktree, not the main checkout, and tells the backlog", async () => {
    const { app, cart } = runningSprint();
    app.now = () => new Date("2026-03-01T09:00:00Z");
    cart.write({ "draft.js": "" });
    await pauseSprint(app.write({ "other.js": "" }), { commit: true });
    expect(cart.git("log", "-1", "--format=%B")).toBe(
      "gse(pause): checkpoint — Add a cart\n\nSprint: S04\nTask: TASK-002\nReason: session pause",
    );
    expect(app.read(BACKLOG)).toBe(
      backlog.replace("2 # files", '0 # files\n      last_commit: "2026-03-01T09:00:00.000Z"'),
    );
    expect(app.git("status", "--short")).toBe("?? other.js");
    expect(resumeSprint(app).data.worktrees).toMatchObject([{ verdict: "OK", dirty: false }]);
  });

  test("commits the current branch when no task has a worktree", async () => {
    const app = repository({ [STATUS]: status }).write({ "draft.js": "", ".env": "A=1" });
    const { data, warnings } = await pauseSprint(app, { commit: true });
    expect(data.commits).toMatchObject([{ path: "." }]);
    expect(warnings).toEqual([expect.stringMatching(/^Not committed.*: \.env\.$/)]);
    expect(app.git("show", "--name-only", "--format=")).toBe("draft.js");
  });

  test("commits nothing in place of a worktree that is gone", async () => {
    const { app } = runningSprint();
    app.git("worktree", "remove", WORKTREE);
    const report = await pauseSprint(app.write({ "other.js": "" }), { commit: true });
    expect(report.data.commits).toEqual([]);
    expect(report.warnings).toContain("No worktree was found for TASK-002.");
  });

  test("still pauses when a hook refuses the commit", async () => {
    const { app, cart } = runningSprint();
    app.write({ ".git/hooks/pre-commit": "#!/bin/sh\necho lint failed; exit 1" });
    chmodSync(join(app.root, ".git/hooks/pre-commit"), 0o755);
    cart.write({ "draft.js": "" });
    expect((await pauseSprint(app, { commit: true })).failure?.message).toContain("lint failed");
    expect(resumeSprint(app).data.worktrees).toMatchObject([{ dirty: true }]);
  });
});

describe("accept", () => {
  const ids = "task_status_snapshot:\n  TASK-001: done\n  TASK-002: in-progress\n";
  test.each([
    ["absent", "", 0],
    ["empty", "task_status_snapshot: {}\n", 0],
    ["only in the history", "activity_history:\n  - task_status_snapshot: {TASK-001: done}\n", 0],
    ["unchanged", `${ids}  TASK-003: open\n`, 2],
    ["changed", `${ids}  TASK-003: planned\n`, 0],
    ["short of a task", ids, 0],
    ["holding a removed task", `${ids}  TASK-003: open\n  TASK-004: open\n`, 0],
  ])("with a snapshot that is %s", async (_, snapshot, sessions) => {
    const app = folder({
      [STATUS]: `${PAUSED}sessions_without_progress: 1\n${snapshot}`,
      [BACKLOG]: backlog,
    });
    const { warnings } = await acceptSprint(app);
    const after = parse(app.read(STATUS));
    expect(after).toMatchObject({
      session_paused: false,
      pause_checkpoint: "",
      sessions_without_progress: sessions,
    });
    expect(after.task_status_snapshot).toEqual({
      "TASK-001": "done",
      "TASK-002": "in-progress",
      "TASK-003": "open",
    });
    expect(warnings).toHaveLength(sessions / 2);
  });

  test("after a pause leaves every other byte of status.yaml", async () => {
    const app = folder({ [STATUS]: status });
    await pauseSprint(app);
    await acceptSprint(app);
    expect(app.read(STATUS)).toBe(
      `${status}sessions_without_progress: 0\ntask_status_snapshot: {}\n`,
    );
  });

  test("points to /gse:go at the configured number of sessions", async () => {
    const config = "lifecycle: {stale_sprint_sessions: 1}";
    const app = folder({ [STATUS]: status, [BACKLOG]: backlog, ".gse/config.yaml": config });
    await acceptSprint(app);
    expect((await acceptSprint(app)).warnings?.[0]).toContain("/gse:go");
  });
});

test("repair clears only a pause whose checkpoint is gone", async () => {
  const app = folder({ [STATUS]: PAUSED, [CHECKPOINT]: "" });
  expect((await repairSprint(app)).data.repaired).toBe(false);
  app.remove(CHECKPOINT);
  expect((await repairSprint(app)).data.next?.command).toEqual("/gse:go");
  expect(app.read(STATUS)).toBe('current_sprint: 4\nsession_paused: false\npause_checkpoint: ""\n');
});

test.each([pauseSprint, acceptSprint, repairSprint])(
  "%o leaves what it cannot read",
  async (write) => {
    const app = folder({ [STATUS]: "current_sprint: 4\nnote: a: b\n" });
    const before = app.snapshot();
    await expect(write(app)).rejects.toThrow(`${STATUS}:2 is damaged`);
    expect(app.snapshot()).toEqual(before);
    await expect(write(folder())).rejects.toMatchObject({ code: "NO_SPRINT" });
  },
);
