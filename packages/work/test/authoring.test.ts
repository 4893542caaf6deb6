import { folder, type Project, workGroup } from "@peaks/testkit";
import { expect, test } from "vitest";
import { draftTemplate } from "../src/authoring/draft.js";
import { addWd, checkpointText, createGroup, decompose } from "../src/authoring/write.js";
import { groupStatus, resolveGroup } from "../src/status.js";

const add = async (app: Project) =>
  (await addWd(app, "g", { title: "More", acceptance: [], needs: [] })).data.id;

test("a new group is named after its goal, once", async () => {
  const app = folder();
  expect((await createGroup(app, { goal: "Bill: monthly\nstatus: done" })).data.group).toBe(
    "bill-monthly-status-done",
  );
  await createGroup(app, { goal: "x", slug: "g" });
  await expect(createGroup(app, { goal: "y", slug: "g" })).rejects.toMatchObject({
    code: "GROUP_EXISTS",
  });
  await expect(createGroup(app, { goal: "y", slug: "G" })).rejects.toMatchObject({
    code: "ID_CLASH",
  });
});

test("the template is a draft that works", async () => {
  const app = folder({ ...workGroup("g", {}), "wds.yaml": draftTemplate });
  expect((await decompose(app, "g", "wds.yaml")).data.ids).toEqual(["WD-01", "WD-02"]);
  expect(app.read(".work/g/WD-02.md")).toContain(
    '  - { type: wd, ref: "WD-01", required_state: COMPLETE }',
  );
  expect(app.has(".work/g/_decompose-progress.md")).toBe(false);
  expect((await groupStatus(app, "g")).data.summary).toMatchObject({ ready: 1, blocked: 1 });
});

test.each([
  ['[{"title":"a"},{"title":"b","needs":["WD-09"]}]', "WD-03 needs WD-09"],
  ['[{"title":"a","needs":["WD-03"]},{"title":"b","needs":["a"]}]', "cycle WD-02 → WD-03 → WD-02"],
  ['[{"title":"a","id":"WD-01"}]', "WD-01 has been used before"],
  ['[{"title":"a"},{"summary":"b"}]', "1.title"],
  ['[{"title":"a","need":["WD-01"]}]', "it has the key need,"],
  ['[{"title":null}]', "a title is required"],
  ["[]", "empty"],
  ["- a: [", "not valid YAML"],
])("the draft %s adds nothing", async (draft, cause) => {
  const app = folder({ ...workGroup("g", { "WD-01": "DRAFT" }), draft });
  const before = app.snapshot();
  await expect(decompose(app, "g", "draft")).rejects.toThrow(cause);
  expect(app.snapshot()).toEqual(before);
});

test("a write that fails half way is taken back", async () => {
  const app = folder({ ...workGroup("g", {}), ".work/g/WD-02.md/x": "", draft: draftTemplate });
  const before = app.snapshot();
  await expect(decompose(app, "g", "draft")).rejects.toThrow("WD-02.md");
  expect(app.snapshot()).toEqual(before);
});

test("a decomposition that was killed is finished by running it again", async () => {
  const checkpoint = checkpointText("g", ["WD-01", "WD-02"], "draft", new Date());
  const app = folder({ ...workGroup("g", { "WD-01": "DRAFT" }), draft: draftTemplate });
  app.write({ ".work/g/_decompose-progress.md": checkpoint });
  expect((await decompose(app, "g", "draft")).data.ids).toEqual(["WD-01", "WD-02"]);
});

test.each([
  [".work/_archive/g/WD-07.md", ""],
  [".work/g/_archive/WD-07.md", ""],
  [".work/g/manifest.md", "| WD | Title |\n| WD-07 | gone |\n"],
  [".work/g/_dispatch-WD-07.json", "{}"],
  [".work/g/.orchestrator/completed/WD-07.json", "{}"],
  [".work/g/.orchestrator/queue.txt", "WD-07\n"],
  [".work/g/WD-02.md", "---\nid: WD-02\nartifact_deps: [WD-07]\n---\n"],
  [".feature/g--wd-07/status.md", ""],
])("an id that %s refers to is not given out again", async (path, text) => {
  expect(await add(folder({ ...workGroup("g", { "WD-01": "DRAFT" }), [path]: text }))).toBe(
    "WD-08",
  );
});

test("nor is one that peaks gave out, when nothing else remembers it", async () => {
  const app = folder(workGroup("g", {}));
  app.remove(`.work/g/${await add(app)}.md`);
  await resolveGroup(app, "g");
  expect(await add(app)).toBe("WD-02");
});

test("a criterion with a colon stays a sentence", async () => {
  const draft = "wds:\n  - Title: a\n    acceptance:\n      - Given CSV: It loads\n";
  const app = folder({ ...workGroup("g", {}), draft });
  await decompose(app, "g", "draft");
  expect(app.read(".work/g/WD-01.md")).toContain("\n- Given CSV: It loads\n");
});

test.each([
  '```json\r[\r\t{"id": null, "title": "a", "needs": null, "type": null}\r]\r```\r',
  "\uFEFF- title: a\r\n\ttype: Docs\r\n\towner: me\r\n",
])("the draft %j is read", async (draft) => {
  const app = folder({ ...workGroup("g", {}), draft });
  expect((await decompose(app, "g", "draft")).data.ids).toEqual(["WD-01"]);
});
