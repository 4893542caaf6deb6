import { recoverWorktrees } from "@peaks/git";
import { type Files, folder, repository } from "@peaks/testkit";
import { describe, expect, test } from "vitest";
import { listSprintCheckpoints } from "../src/checkpoints.js";
import { pauseSprint } from "../src/pause.js";
import { resumeSprint } from "../src/resume.js";
import { describeSprint, sprintSummary } from "../src/text.js";
import { sprintWorktrees } from "../src/worktrees.js";
import {
  BACKLOG,
  BRANCH,
  backlog,
  CHECKPOINT,
  NAME,
  PAUSED,
  PLAN,
  runningSprint,
  STATUS,
  WORKTREE,
} from "./fixture.js";

const LATER = "checkpoint-2026-03-02-0900.yaml";
const paused = (files: Files = {}) => folder({ [STATUS]: PAUSED, [CHECKPOINT]: "", ...files });
const textOf = (files: Files) => describeSprint(resumeSprint(paused(files))).join("\n");

describe("coherence", () => {
  test.each([
    [PAUSED, "coherent", NAME, ["resume", "discuss"]],
    ["session_paused: true", "inconsistent", null, ["latest", "repair", "discuss"]],
    [PAUSED.replace("0900", "0800"), "inconsistent", null, ["latest", "repair", "discuss"]],
    [PAUSED.replace("true", "false"), "not-paused", null, ["go", "latest", "discuss"]],
    ["", "not-paused", null, ["go", "latest", "discuss"]],
  ])("%j is %s", (status, coherence, checkpoint, options) => {
    const app = paused({
      [STATUS]: status,
      [`.gse/checkpoints/${LATER}`]: "",
      ".gse/checkpoints/pre-compound-2026.yaml": "",
    });
    const { data } = resumeSprint(app);
    expect(data).toMatchObject({ coherence, checkpoint, status: { checkpointCount: 2 } });
    expect(data.options.map(({ id }) => id)).toEqual(options);
    expect(resumeSprint(app, { latest: true }).data.checkpoint).toBe(checkpoint ?? LATER);
    expect(resumeSprint(app, { checkpoint: LATER })).toMatchObject({
      data: { checkpoint: LATER },
      warnings: [expect.any(String)],
      nextActions: [`peaks sprint resume --accept --checkpoint ${LATER}`],
    });
  });

  test("with no checkpoint, proposes /gse:go and offers no latest", () => {
    const { data } = resumeSprint(folder({ [STATUS]: PAUSED }), { latest: true });
    expect([data.next.command, data.options[0]?.id]).toEqual(["/gse:go", "repair"]);
    expect(() => resumeSprint(paused(), { checkpoint: "../status.yaml" })).toThrow("has no");
  });

  test("a damaged checkpoint is named and the one before it used", () => {
    const app = paused({ [STATUS]: "", [`.gse/checkpoints/${LATER}`]: "note: a\nnote: b" });
    const { data, warnings } = resumeSprint(app, { latest: true });
    expect([data.checkpoint, warnings?.[0]]).toEqual([NAME, expect.stringContaining(`${LATER}:2`)]);
    expect(listSprintCheckpoints(app).data.checkpoints).toMatchObject([
      { file: LATER },
      { file: NAME },
    ]);
  });
});

describe("worktrees", () => {
  const TAG = ["tag", "gse-backup/sprint-04-feat-cart-deleted", BRANCH];
  const REMOVE = ["worktree", "remove", WORKTREE];
  const DELETE = ["branch", "-D", BRANCH];
  test.each([
    ["OK", false, "resume", []],
    ["CHANGED", false, "resume", [["-C", WORKTREE, "commit", "--allow-empty", "-m", "more"]]],
    ["MISSING", true, "recreate", [REMOVE]],
    ["DELIVERED", false, "resume", [["merge", BRANCH], TAG, REMOVE, DELETE]],
    [
      "DELIVERED",
      false,
      "resume",
      [["merge", "--squash", BRANCH], ["commit", "-m", "s"], REMOVE, DELETE],
    ],
    ["LOST", true, "recover", [TAG, REMOVE, DELETE]],
    ["LOST", false, "skip", [REMOVE, DELETE, ["gc", "--prune=now"]]],
  ])("%s, recoverable %s, offers %s", async (verdict, recoverable, option, steps) => {
    const { app, cart } = runningSprint();
    await pauseSprint(app);
    for (const step of steps) app.git(...step);
    const before = app.snapshot();
    const { data } = resumeSprint(app);
    expect(data.worktrees).toMatchObject([
      { path: WORKTREE, task: "TASK-002", verdict, recoverable },
    ]);
    expect(data.options[0]?.id).toBe(option);
    expect(app.snapshot()).toEqual(before);
    recoverWorktrees(app, sprintWorktrees(app));
    expect(cart.has("cart.js")).toBe(verdict !== "DELIVERED" && option !== "skip");
  });

  test("a task that the archive calls delivered is not LOST", async () => {
    const { app } = runningSprint();
    await pauseSprint(app);
    for (const step of [REMOVE, DELETE]) app.git(...step);
    const archive = "items: [{id: TASK-002, sprint: 4, status: delivered}]";
    app.write({ [BACKLOG]: "items: []", ".gse/backlog-archive.yaml": archive });
    expect(resumeSprint(app).data).toMatchObject({
      worktrees: [{ verdict: "DELIVERED" }],
      briefing: { tasks: { finished: 1, total: 1 } },
    });
  });

  test("branch-only mode compares the branch, the head and the tree", async () => {
    const app = repository({ [STATUS]: "" });
    await pauseSprint(app);
    app.git("switch", "-c", "other");
    app.git("commit", "--allow-empty", "-m", "more");
    expect(describeSprint(resumeSprint(app)).join("\n")).toContain(
      "CHANGED [DIRTY] . (main): 1 new commit, switched to other",
    );
  });

  test("branch-only mode with no head says so", () => {
    const app = repository({ [STATUS]: PAUSED, [CHECKPOINT]: "git_state: {worktrees: []}" });
    expect(resumeSprint(app).data.worktrees[0]?.detail).toBe("no commit recorded to compare with");
  });

  test("another machine's paths mean the checkouts here, and a hash stays text", () => {
    const { app } = runningSprint({
      [STATUS]: PAUSED,
      [CHECKPOINT]: `git_state:
  worktrees:
    - {path: "D:/code/shop", branch: main, task: "", last_commit: 012e345}
    - {path: 'D:\\code\\shop\\.worktrees\\sprint-04-feat-cart', task: TASK-002}`,
    });
    expect(sprintWorktrees(app)).toMatchObject([
      { path: ".", commit: "012e345" },
      { path: WORKTREE, branch: BRANCH },
    ]);
  });
});

describe("the next action", () => {
  const history = "activity_history: [{activity: /gse:fix}, {activity: pause}]";
  test.each([
    ["/gse:produce", "in-progress", "", "/gse:produce --task TASK-002"],
    ["produce", "review", "", "/gse:review"],
    ["produce", "done", "", "/gse:review"],
    ["produce", "deferred", "", "/gse:go"],
    ["review", "fixing", "", "/gse:fix"],
    ["review", "review", "review_findings_open: 2", "/gse:fix"],
    ["review", "reviewed", "", "/gse:go"],
    ["fix", "done", "", "/gse:deliver"],
    ["deliver", "done", "", "/gse:compound"],
    ["compound", "done", "", "/gse:integrate"],
    ["/gse:pause", "done", history, "/gse:deliver"],
    ["pause", "done", "", "/gse:go"],
    ["", "done", "", "/gse:go"],
  ])("after %j with a task that is %s and %j is %s", (last, state, more, command) => {
    const app = paused({
      [STATUS]: PAUSED + more,
      [BACKLOG]: backlog.replace("in-progress", state),
      [CHECKPOINT]: `last_task: TASK-002\nstatus_snapshot: {last_activity: "${last}"}`,
    });
    expect(resumeSprint(app).data.next.command).toEqual(command);
  });

  test.each([
    ["active", "tests", "/gse:tests"],
    ["Active", "/gse:tests", "/gse:tests"],
    ["active", "null", "/gse:deliver"],
    ["completed", "tests", "/gse:deliver"],
    ["draft", "tests", "/gse:deliver"],
  ])("of a plan that is %s at %s is %s", (state, active, command) => {
    const app = paused({
      [PLAN]: `status: ${state}\nworkflow:\n  active: ${active}`,
      [CHECKPOINT]: "status_snapshot: {last_activity: fix}",
    });
    expect(resumeSprint(app).data.next.command).toEqual(command);
  });
});

describe("the briefing", () => {
  const plan = `status: active
budget: {total: 8, consumed: 3}
workflow:
  expected: [plan, produce, review, deliver]
  completed: [{activity: plan}]
  active: produce
  pending: [review, deliver]
coherence: {alerts: [budget_pressure]}`;

  test("leads with the last task", () => {
    const app = paused({
      [STATUS]: `${PAUSED}health: {score: 7.5}`,
      [BACKLOG]: backlog,
      [PLAN]: plan,
      [CHECKPOINT]: `timestamp: 2026-03-01T09:00:00Z
last_task: TASK-002
note: Rounding is off
status_snapshot: {current_phase: LC02, last_activity: produce}`,
    });
    app.now = () => new Date("2026-03-08T10:00:00Z");
    expect(describeSprint(resumeSprint(app)).join("\n")).toMatchInlineSnapshot(`
      "You were working on: TASK-002 Add a cart
        Paused    7 days ago, 2026-03-01 09:00 UTC
        Sprint    S04, phase LC02
        Last      /gse:produce
        Note      Rounding is off
        Progress  1/2 tasks finished, budget 3/8, health 7.5/10
        Plan      now produce, 1 of 4 completed
        Pending   review, deliver
        Alerts    budget_pressure
        Next      /gse:produce

        1. Resume, then run /gse:produce (recommended)
           peaks sprint resume --accept
        2. Discuss it first"
    `);
    expect(sprintSummary(app)?.data.text).toBe("Sprint S04 paused 7 days ago on TASK-002");
  });

  test("uses everyday words for a beginner", () => {
    const text = textOf({
      [PLAN]: plan,
      ".gse/profile.yaml": "dimensions: {it_expertise: beginner}",
    });
    expect(text).toContain("now building it");
    expect(text).toContain("checking the work, adding the work to the project");
  });

  test.each(["2026-03-01", "2026-03-01T09:00:00", "2026-03-01 09:00", "2026-03-01T09:00+02:00"])(
    "gives the age of %s",
    (time) => expect(textOf({ [CHECKPOINT]: `timestamp: ${time}` })).toMatch(/\d+ days ago/),
  );

  test("takes sprint 0, no health, a bare task list and a last task in prose", () => {
    const text = textOf({
      [STATUS]: `${PAUSED.replace("4", "0")}health: null`,
      [BACKLOG]: "tasks:\n  - {id: TASK-001, title: Set up, status: Done}\n  - {id: TASK-002}",
      [CHECKPOINT]: "last_task: Wrapping up TASK-001",
    });
    expect(text).toMatch(
      /^You were working on: Wrapping up TASK-001\n.*S00\n.*Set up\n.*1\/2 tasks finished\n/,
    );
  });

  test("stays under 30 lines of 80 columns", () => {
    const long = "word ".repeat(200);
    const entries = Array.from({ length: 12 }, (_, at) => `{path: w${at}, branch: b${at}}`);
    const app = repository({
      [STATUS]: `${PAUSED}sessions_without_progress: 9`,
      [PLAN]: plan,
      [CHECKPOINT]: `last_task: ${long}\nnote: ${long}\ngit_state: {worktrees: [${entries}]}`,
    });
    const lines = describeSprint(resumeSprint(app));
    expect(lines.length).toBeLessThan(29);
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
  });
});

test.each([
  ["", true],
  ["2026-03-01", true],
  ["2026-03-01T09:00:00Z", false],
])("with counters_last_write %j, countersStale is %s", (written, countersStale) => {
  const steps = [1, 2, 3, 4, 5].map((day) => `{completed_at: "2026-03-0${day}T09:00:00Z"}`);
  const status = `${PAUSED}counters_last_write: ${written}\nactivity_history: [${steps}]`;
  expect(resumeSprint(paused({ [STATUS]: status })).data).toMatchObject({ countersStale });
});

test("the summary is absent with no sprint, and a warning with a damaged one", () => {
  expect(sprintSummary(folder())).toBeUndefined();
  expect(sprintSummary(paused({ [BACKLOG]: "items: {a: 1}" }))?.warnings?.[0]).toContain(BACKLOG);
});
