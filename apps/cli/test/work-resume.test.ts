import { type Files, shop, workGroup } from "@peaks/testkit";
import { expect, test } from "vitest";

const now = new Date().toISOString();
const feature = {
  ".feature/g--wd-01/status.md": "",
  ".feature/g--wd-01/cycle-log.md": "**Cycle:** 1\n",
};
const marker = (failure_reason: string | null): Files => ({
  ".work/g/_dispatch-WD-01.json": JSON.stringify({
    dispatched_at: now,
    ack: !!failure_reason,
    failure_reason,
  }),
});
const checkpoint = (at: string, more = ""): Files => ({
  ".work/g/_decompose-progress.md": `---\nphase: A\nphase_a_complete_at: ${at}\nphase_b_complete_at: null\n${more}---\n`,
});
const run = (paused: boolean, files: Files = {}): Files =>
  Object.fromEntries(
    Object.entries({ "state.json": JSON.stringify({ paused }), ...files }).map(([name, text]) => [
      `.work/g/.orchestrator/${name}`,
      text,
    ]),
  );

/** Resumes a group of one or two WDs, and runs every option as printed on a fresh copy. */
async function resume(wds: string, files: Files, part: "route" | "decompose" | "orchestrator") {
  const entries = wds
    .split(", ")
    .filter(Boolean)
    .map((wd, at) => [`WD-0${at + 1}`, wd]);
  const make = () => shop({ ...workGroup("g", Object.fromEntries(entries)), ...files });
  const data = await make().ok("work", "resume", "g");
  const { options } = data[part];
  expect(options.length).toBeGreaterThanOrEqual(2);
  expect(options.length).toBeLessThanOrEqual(4);
  for (const { command } of options) {
    expect(await make().follow(command), command).toMatchObject({ ok: true });
  }
  return { ...data, kit: options.flatMap(({ kitCommand }: any) => kitCommand ?? []) };
}

test.for<[number, string, Files, string[]]>([
  [0, "SPECIFIED", marker("user-stopped"), ['/work-start "g" WD-01']],
  [0, "IMPLEMENTING", { ...marker(null), ...feature }, ['/feature-resume "g--wd-01"']],
  [1, "", {}, ['/work-decompose "g"']],
  [2, "SPECIFYING, IMPLEMENTING", feature, ['/feature-resume "g--wd-01"']],
  [3, "IMPLEMENTING, SPECIFYING", feature, ['/feature-resume "g--wd-01"']],
  [4, "IMPLEMENTING, SPECIFIED", {}, []],
  [5, "DRAFT, SPECIFIED", {}, ['/work-start "g" next', '/work-start "g" all', '/work-run "g"']],
  [6, "DRAFT, DRAFT WD-01", {}, ['/work-plan "g" next', '/work-plan "g" all']],
  [
    7,
    "DRAFT WD-02, DRAFT spec:a.b:APPROVED adr:db:accepted kb:csv",
    {},
    ['/spec-author "a.b" "Title of WD-02"', '/architect "db"', '/research "csv"'],
  ],
  [7, "DRAFT WD-02, DRAFT WD-01", {}, []],
  [8, "COMPLETE", {}, ['/feature-retro "g--wd-01"', '/work "<goal>"']],
])("rule %i for %s", async ([rule, wds, files, kit]) => {
  const data = await resume(wds, files, "route");
  expect(data).toMatchObject({ route: { rule }, kit });
  expect(data.route.options[0].recommended).toBe(true);
});

test("a marker that points nowhere has no recommended option", async () => {
  const { route } = await resume("SPECIFIED", { ...marker("payload-lost"), ...feature }, "route");
  expect(route).toMatchObject({
    rule: 0,
    markers: [{ reason: "payload-lost", status: "SPECIFIED", featurePresent: true, cycles: 1 }],
    options: [
      { id: "clear-WD-01", recommended: false },
      { id: "investigate", recommended: false },
    ],
  });
});

test("waiting for another group leads to that group", async () => {
  const charter = { ".work/g/work.md": "---\nexternal_deps: [{ type: group, ref: db }]\n---\n" };
  const { route } = await resume("DRAFT", { ...workGroup("db", {}), ...charter }, "route");
  expect(route.options[0].command).toBe("peaks work resume db");
});

test.for<[string, string, Files]>([
  [
    "corrupt",
    "SPECIFIED",
    { ...checkpoint(now), ".work/g/manifest.md": "| WD | T |\n| WD-02 | x |\n" },
  ],
  ["orphan", "SPECIFYING", checkpoint(now)],
  ["orphan", "DRAFT", checkpoint("2020-01-01T00:00:00Z")],
  ["in-flight", "DRAFT", checkpoint("some day")],
  ["in-flight", "COMPLETE, DRAFT", checkpoint(now, "phase_a_target_wds: [WD-02]\n")],
])("a checkpoint is %s with %s", async ([found, wds, files]) => {
  const data = await resume(wds, files, "decompose");
  expect(data.decompose.class).toBe(found);
  expect(data.route).toBeUndefined();
});

test.for<[string, Files]>([
  ["in-flight", run(false, { "in-flight/WD-01.json": "{}" })],
  ["finished", run(false, { "completed/WD-01.json": "{}" })],
  ["queued", run(false, { "queue.txt": "WD-01\n" })],
  ["corrupt", { ".work/g/.orchestrator/queue.txt": "" }],
])("an orchestrator is %s", async ([state, files]) => {
  expect((await resume("SPECIFIED", files, "orchestrator")).orchestrator.state).toBe(state);
});

test("a paused orchestrator shows its questions", async () => {
  const files = {
    ...run(true, {
      "blocked/WD-01.json": '{"escalation_path":".feature/g--wd-01/escalation.json"}',
    }),
    ".feature/g--wd-01/escalation.json": '{"question":"Which currency?"}',
  };
  expect(await resume("IMPLEMENTING", files, "orchestrator")).toMatchObject({
    orchestrator: { state: "paused", blocked: [{ question: "Which currency?" }] },
    kit: ['/work-run "g" --resume'],
  });
});

test("no group, or an unknown one, gives the list", async () => {
  const app = shop(workGroup("g", { "WD-01": "DRAFT", "WD-02": "COMPLETE" }));
  const { stdout } = await app.cli(["work", "resume", "nope"]);
  expect(stdout).toContain("g  1R / 0B / 0S / 0I / 1C of 2  The goal of g");
  expect(stdout).toContain("There is no group nope");
  expect((await shop().cli(["work", "resume"])).stdout).toContain('peaks work create "<goal>"');
});

test("`peaks resume` covers the groups, and writes nothing", async () => {
  const app = shop(workGroup("g", { "WD-01": "DRAFT" }));
  const before = app.snapshot();
  expect(await app.ok("resume")).toMatchObject({
    kind: "fresh",
    work: [{ group: "g", summary: { ready: 1 } }],
  });
  expect((await app.cli(["resume"])).stdout).toContain("peaks work resume g");
  expect(app.snapshot()).toEqual(before);
});
