import { folder } from "@peaks/testkit";
import { describe, expect, test } from "vitest";
import { currentMode, ownSession, windowId } from "../src/current.js";
import { describeSession } from "../src/describe.js";
import { openSession, takeSession } from "../src/open.js";
import { checkPresence, clearPresence, setPresence, shouldPause } from "../src/presence.js";
import { reconcile } from "../src/reconcile.js";
import { updateRecord } from "../src/record.js";

const R = ".peaks/_runtime";
const choose = (window: Parameters<typeof setPresence>[0], mode: string) =>
  setPresence(window, { skill: "peaks-solo", mode });

test("the window is the override, else the host's own id, else none", () => {
  expect(windowId({ PEAKS_OUTER_SESSION_ID: "a", CLAUDE_CODE_SESSION_ID: "b" })).toBe("a");
  expect(windowId({ PEAKS_OUTER_SESSION_ID: "", CODEX_THREAD_ID: "c" })).toBe("c");
  expect(
    windowId({ CLAUDE_CODE_SESSION_ID: "b", CODEX_THREAD_ID: "c", CODEX_SESSION_ID: "d" }),
  ).toBe("d");
  expect(windowId({})).toBeNull();
});

describe("presence", () => {
  test("a mode chosen in one window never applies in another", async () => {
    const project = folder();
    const [a, b] = [project.window("A"), project.window("B")];
    expect(checkPresence(a).reason).toBe("no-presence");
    await choose(a, "Full-Auto");
    expect([currentMode(a), currentMode(b), currentMode(project)]).toEqual([
      "full-auto",
      null,
      null,
    ]);
    expect(checkPresence(b)).toMatchObject({
      stale: true,
      reason: "outer-session-mismatch",
      recordedOuterSessionId: "A",
    });
    expect(shouldPause(b, { step: "step-1-mode-select" }).data.reason).toMatch(/^stale-presence/);
    expect((await choose(b, "turbo")).warnings?.[0]).toContain("acts as assisted");
    await clearPresence(b);
    expect([currentMode(a), currentMode(b)]).toEqual(["full-auto", null]);
  });

  test.each([
    [undefined, false],
    [11, false],
    [9, true],
  ])(
    "after rotation, a window last heard %s minutes ago keeps its presence: %s",
    async (minutes, kept) => {
      const project = folder();
      const a = project.window("A");
      await choose(a, "swarm");
      const lastHook = minutes && new Date(Date.now() - minutes * 60_000).toISOString();
      await updateRecord(a, ownSession(a)!, () => ({ lastHook: lastHook || undefined }));
      expect((await openSession(project.window("B"))).rotation?.previousSessionId).toBe(
        ownSession(a)!.id,
      );
      expect(project.has(`${R}/active-skill.json`)).toBe(kept);
    },
  );

  test("rotation can be declined, and taking a session gives up the last", async () => {
    const project = folder();
    const [a, b, c] = [project.window("A"), project.window("B"), project.window("C")];
    const first = (await choose(a, "swarm")).data.sessionId;
    expect(await openSession(b, { noRotateOnOuterMismatch: true })).toEqual({
      session: expect.objectContaining({ id: first }),
    });
    expect([currentMode(b), ownSession(a)]).toEqual([null, undefined]);
    await choose(c, "strict");
    await takeSession(c, ownSession(b)!);
    expect([ownSession(c)?.id, currentMode(c), ownSession(b)]).toEqual([
      first,
      "strict",
      undefined,
    ]);
  });
});

test.each([
  [
    "step-0.5-openspec-opt-in step-0.7-resume-detection step-1-mode-select",
    "full-auto assisted swarm strict other",
  ],
  [
    "step-0.75-checkpoint-resume standards-preflight phase-2-prd-confirm phase-3-swarm-gate-b phase-6-qa-gate-d phase-10-txt-memory-extract",
    "assisted strict other",
  ],
])("%s pause in %s", (steps, pausing) => {
  const project = folder();
  const modes = ["full-auto", "assisted", "swarm", "strict", "other"];
  for (const step of steps.split(" ")) {
    expect(
      modes.filter((mode) => shouldPause(project, { step, mode }).data.shouldPause).join(" "),
    ).toBe(pausing);
    expect(shouldPause(project, { step, mode: "swarm", hardFloor: "push" }).data.shouldPause).toBe(
      true,
    );
  }
  expect(() => shouldPause(project, { step: "lunch" })).toThrow(
    expect.objectContaining({ code: "INVALID_STEP" }),
  );
});

describe("reconcile", () => {
  test("an older layout is read where it is, then moved without overwriting", async () => {
    const project = folder({
      ".peaks/.session.json": '{"sessionId": "2026-05-25-auth-system"}',
      ".peaks/.active-skill.json": '{"skill": "peaks-solo"}',
      ".peaks/2026-05-25-auth-system/.session.json": '{"mode": "swarm"}',
      ".peaks/2026-05-25-auth-system/rd/a.md": "old",
      ".peaks/twin/rd/a.md": "older",
      ".peaks/twin/rd/b.md": "only",
      [`${R}/twin/rd/a.md`]: "newer",
      ".peaks/sop-state/x.json": "{}",
      ".peaks/memory/rd/note.md": "stays",
    });
    expect(describeSession(project).data).toMatchObject({
      sessionRoot: ".peaks/2026-05-25-auth-system",
      mode: "swarm",
    });
    const before = project.snapshot();
    const preview = await reconcile(project, {});
    expect(project.snapshot()).toEqual(before);
    expect((await reconcile(project, { apply: true })).data).toEqual({
      ...preview.data,
      applied: true,
    });
    expect(describeSession(project).data).toMatchObject({
      sessionRoot: `${R}/2026-05-25-auth-system`,
      mode: "swarm",
    });
    const kept = [
      ".peaks/twin/rd/a.md",
      `${R}/twin/rd/a.md`,
      `${R}/twin/rd/b.md`,
      `${R}/sop-state/x.json`,
      ".peaks/memory/rd/note.md",
    ];
    expect(kept.map((path) => project.read(path))).toEqual([
      "older",
      "newer",
      "only",
      "{}",
      "stays",
    ]);
  });

  test.each(["{", '{"sessionId": "../../x"}'])(
    "the binding %j is an error until it is repaired, and is kept",
    async (text) => {
      const project = folder({
        [`${R}/session.json`]: text,
        [`${R}/work/prd/requests/a.md`]: "a",
        [`${R}/zero/session.json`]: "{}",
      });
      await expect(openSession(project)).rejects.toMatchObject({
        nextActions: ["peaks workspace reconcile --apply"],
      });
      const { data } = await reconcile(project, { apply: true });
      expect([describeSession(project).data.sessionId, project.read(data.moved[0]!.to)]).toEqual([
        "work",
        text,
      ]);
    },
  );

  test("only old sessions that hold nothing are deleted", async () => {
    const old = '{"lastActivity": "2020-01-01T00:00:00Z"}';
    const sessions = ["bound", "empty", "saved"].map((id) => [`${R}/${id}/session.json`, old]);
    const project = folder({
      ...Object.fromEntries(sessions),
      [`${R}/session.json`]: '{"sessionId": "bound"}',
      [`${R}/saved/checkpoints/1.json`]: "{}",
      [`${R}/recent/session.json`]: "{}",
    });
    expect((await reconcile(project, { apply: true })).data.deleted).toEqual(["empty"]);
    expect(["empty", "bound", "saved", "recent"].map((id) => project.has(`${R}/${id}`))).toEqual([
      false,
      true,
      true,
      true,
    ]);
  });
});
