import { folder } from "@peaks/testkit";
import { expect, test } from "vitest";
import { archiveChange } from "../src/archive.js";
import { changeToRd, listChanges, showChange } from "../src/read.js";
import { renderChange } from "../src/render.js";
import { initOpenSpec } from "../src/setup.js";
import { validateChange } from "../src/validate.js";
import { openspec } from "./oracle.js";
import { changeFiles, sound } from "./samples.js";

const OPEN = "## 1. Work\n- [x] 1.1 Plan\n- [ ] 1.2 Build\n";
const apply = { apply: true };
const waiver = { ...apply, allowIncomplete: true, reason: "in a hurry" };

test.each(["login/tasks.md", "ios/login/.openspec.yaml", "login/specs/auth/spec.md"])(
  "a folder that only holds %s is no change",
  async (path) => {
    const project = folder({ [`openspec/changes/mobile/${path}`]: OPEN });
    const before = project.snapshot();
    const cause = expect.stringMatching(/holds openspec\/changes\/mobile\/(ios\/)?login\./);
    await expect(archiveChange(project, "mobile", waiver)).rejects.toMatchObject({
      code: "OPENSPEC_ARCHIVE_REFUSED",
      message: cause,
    });
    expect(project.snapshot()).toEqual(before);
    expect(validateChange(project, "mobile").data.issues).toMatchObject([{ message: cause }]);
    expect(listChanges(project).warnings).toEqual([cause]);
    const { status } = await openspec(project, "archive", "mobile", "--yes");
    expect(status[0].message).toContain("is not a change");
  },
);

test("open tasks in a change's subfolder hold its archive back", async () => {
  const files = { "part-2/tasks.md": OPEN };
  await expect(
    archiveChange(folder(changeFiles("c", { ...sound.added, files })), "c", apply),
  ).rejects.toThrow("part-2/tasks.md has 1 open task");
});

test.each(["config.yaml", "config.yml"])("a store in %s is never shadowed", async (name) => {
  const request = { changeId: "c", why: "Speed.", whatChanges: ["a"], acceptanceCriteria: ["b"] };
  const project = folder({
    [`openspec/${name}`]: "schema: spec-driven\nstore: team-plans\n",
    "change.json": JSON.stringify(request),
  });
  const before = project.snapshot();
  for (const attempt of [
    async () => initOpenSpec(project, apply),
    async () => showChange(project, "c"),
    () => renderChange(project, { ...apply, request: "change.json" }),
    () => archiveChange(project, "c", apply),
  ])
    await expect(attempt()).rejects.toMatchObject({ code: "OPENSPEC_STORE" });
  expect(listChanges(project).warnings).toEqual([expect.stringContaining("team-plans")]);
  expect(project.snapshot()).toEqual(before);
  expect((await openspec(project, "list")).status[0].message).toContain("team-plans");

  project.write(changeFiles("c", sound.added!));
  expect(showChange(project, "c").data.id).toBe("c");
  expect((await openspec(project, "list")).changes).toMatchObject([{ name: "c" }]);
});

test.each(["", "# A comment\n", "schema: spec-driven\n"])("init goes on beside %j", (config) => {
  const { files } = initOpenSpec(folder({ "openspec/config.yml": config })).data;
  expect(files).toEqual(["openspec/specs/.gitkeep", "openspec/changes/archive/.gitkeep"]);
});

test.each([
  ["config.yml", "todo.md", ["todo.md"]],
  ["config.yaml", "steps/*.md", ["steps/a.md", "steps/b.md"]],
])("the schema that %s names has its tasks in %s", async (config, glob, names) => {
  const project = folder({
    [`openspec/${config}`]: "schema: lean\n",
    "openspec/schemas/lean/schema.yaml": JSON.stringify({
      name: "lean",
      version: 1,
      artifacts: [{ id: "work", generates: glob, description: "Work", template: "work.md" }],
      apply: { requires: ["work"], tracks: glob },
    }),
    ...Object.fromEntries(names.map((name) => [`openspec/changes/c/${name}`, OPEN])),
  });
  const progress = { completedTasks: names.length, totalTasks: 2 * names.length };
  expect((await openspec(project, "list")).changes).toMatchObject([progress]);
  expect(listChanges(project).data.changes).toMatchObject([progress]);
  expect(changeToRd(project, "c").data.commitBoundaries).toHaveLength(names.length);
  await expect(archiveChange(project, "c", apply)).rejects.toThrow(`${names[0]} has 1 open task`);
});
