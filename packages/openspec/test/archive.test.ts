import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { folder } from "@peaks/testkit";
import { expect, test } from "vitest";
import { archiveChange, JOURNAL, planArchive } from "../src/archive.js";
import { AUTH, changeFiles, invalid, sound } from "./samples.js";

const apply = { apply: true };

/** Neither the chain of renames nor the retirement could be merged a second time. */
const threeSpecs = () =>
  folder({
    ...changeFiles("c", sound["renamed-chain"]!, "a"),
    ...changeFiles("c", sound.retired!, "b"),
    ...changeFiles("c", sound["new-with-purpose"]!, "z/new"),
  });

test("a preview writes nothing", async () => {
  const project = threeSpecs();
  const before = project.snapshot();
  expect(await archiveChange(project, "c")).toMatchObject({
    data: { applied: false, totals: { added: 1, modified: 0, removed: 2, renamed: 2 } },
    nextActions: ["peaks openspec archive c --apply"],
  });
  expect(project.snapshot()).toEqual(before);
});

test.each([0, 1, 2, 3])("after a crash with %i specs merged, it finishes", async (merged) => {
  const [whole, crashed] = [threeSpecs(), threeSpecs()];
  await archiveChange(whole, "c", apply);
  const { from, journal, updates } = planArchive(crashed, "c");
  crashed.write({ [`${from}/${JOURNAL}`]: journal });
  for (const { path, next } of updates.slice(0, merged)) {
    if (next) crashed.write({ [path]: next });
    else crashed.remove("openspec/specs/b");
  }
  await archiveChange(crashed, "c", apply);
  expect(crashed.snapshot()).toEqual(whole.snapshot());
});

test("when the move fails, every spec is put back", async () => {
  const project = threeSpecs().write({ "openspec/changes/archive": "a file in the way" });
  const before = project.snapshot();
  await expect(archiveChange(project, "c", apply)).rejects.toMatchObject({ code: "WRITE_FAILED" });
  expect(project.snapshot()).toEqual(before);
});

test("nothing is written through a link that leaves the project", async () => {
  const [project, outside] = [threeSpecs(), folder()];
  symlinkSync(outside.root, join(project.root, "openspec/specs/z"));
  await expect(archiveChange(project, "c", apply)).rejects.toMatchObject({
    code: "OUTSIDE_PROJECT",
  });
  expect(outside.snapshot()).toEqual({});
  expect(project.read("openspec/specs/a/spec.md")).toBe(AUTH);
});

test("open work is named all at once, and a waiver is recorded with its reason", async () => {
  const tasks = "## 1. A\n- [x] 1.1 a\n    - [ ] nested\n2. [ ] numbered\n";
  const project = folder(changeFiles("c", { ...sound.added, files: { "tasks.md": tasks } }));
  const unfinished = [{ requestId: "login", command: "peaks next login" }];
  await expect(archiveChange(project, "c", { ...apply, unfinished })).rejects.toMatchObject({
    code: "OPENSPEC_INCOMPLETE",
    message: expect.stringMatching(/2 open tasks.*login has not passed/s),
  });
  const waiver = { ...apply, unfinished, allowIncomplete: true };
  await expect(archiveChange(project, "c", waiver)).rejects.toMatchObject({
    code: "REASON_REQUIRED",
  });
  await archiveChange(project, "c", { ...waiver, reason: "moved to\nthe next change" });
  expect(project.read(".peaks/openspec-waivers.md")).toMatch(/^- .* moved to the next change\n$/);
});

test.each(Object.keys(invalid).filter((id) => id !== "no-deltas"))("%s is refused", async (id) => {
  await expect(archiveChange(folder(changeFiles(id, invalid[id]!)), id)).rejects.toMatchObject({
    code: "OPENSPEC_ARCHIVE_REFUSED",
  });
});

test("an archived change is not overwritten by another of the same id", async () => {
  const project = folder(changeFiles("c", sound.added!));
  await archiveChange(project, "c", apply);
  await expect(archiveChange(project, "c", apply)).rejects.toThrow("already archived");
  const before = project.write(changeFiles("c", sound.modified!)).snapshot();
  await expect(archiveChange(project, "c", apply)).rejects.toThrow("exists");
  expect(project.snapshot()).toEqual(before);
});
