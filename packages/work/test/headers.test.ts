import { folder, workGroup } from "@peaks/testkit";
import { expect, test } from "vitest";
import { placeOf } from "../src/place.js";
import { readGroup } from "../src/read.js";
import { groupStatus, resolveGroup } from "../src/status.js";

const files = workGroup("g", { "WD-01": "DRAFT", "WD-02": "DRAFT WD-01" });

test.each([
  [".work/g/_readiness.json", {}],
  [".peaks/_runtime/cache/work-g.v1", { ".peaks/_runtime/cache/.keep": "" }],
])("frontmatter is cached in %s, and the files still decide", async (cache, more) => {
  const app = folder({ ...files, ...more });
  const hadToParse = async () => (await readGroup(placeOf(app.root, "g"))).headers.changed;
  const before = app.snapshot();
  const expected = await groupStatus(app, "g");
  expect([await hadToParse(), app.snapshot()]).toEqual([true, before]);
  await resolveGroup(app, "g");
  expect([await hadToParse(), await groupStatus(app, "g")]).toEqual([false, expected]);

  app.write({ [cache]: app.read(cache).replaceAll("DRAFT", "COMPLETE") });
  expect([await hadToParse(), await groupStatus(app, "g")]).toEqual([true, expected]);

  await resolveGroup(app, "g");
  app.edit(".work/g/WD-02.md", 'ref: "WD-01"', 'ref: "WD-09"');
  expect((await groupStatus(app, "g")).data.wds[1]?.blockers[0]).toContain("WD-09");
});

test("frontmatter that holds a secret is not cached", async () => {
  const app = folder(files);
  app.edit(".work/g/WD-01.md", "domains:", `note: ghp_${"a1".repeat(15)}\ndomains:`);
  await resolveGroup(app, "g");
  expect(app.read(".work/g/_readiness.json")).not.toContain("a1a1");
});
