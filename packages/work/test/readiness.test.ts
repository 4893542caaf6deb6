import { type Files, folder, workGroup } from "@peaks/testkit";
import { expect, test } from "vitest";
import { drawGroup, validateGroup } from "../src/inspect.js";
import { groupStatus } from "../src/status.js";

async function first(wds: Record<string, string>, files: Files = {}) {
  const { data } = await groupStatus(folder({ ...workGroup("g", wds), ...files }), "g");
  return data.wds[0]!;
}

const spec = (state: string) => `---\n{\n  "id": "x",\n  "state": "${state}"\n}\n---\n`;
const artifacts = {
  ".spec/registry/manifest.json": JSON.stringify({
    specs: [{ id: "io.csv", path: "domains/io/F01-csv-format.md" }],
    features: { F02: { latest_file: ".spec/domains/net/F02-wire.md" } },
  }),
  ".spec/domains/io/F01-csv-format.md": spec("APPROVED"),
  ".spec/domains/net/F02-wire.md": spec("DRAFT"),
  ".spec/domains/a/b/c.md": spec("APPROVED"),
  ".decisions/db/adr.md": '---\nproblem: a: b\nstatus: "confirmed"\n---\n',
  ".kb/io/csv.md": "",
};

test.each([
  ["DRAFT spec:io.csv:APPROVED", "READY"],
  ["DRAFT spec:F02:APPROVED", "BLOCKED"],
  ["DRAFT spec:F02", "READY"],
  ["DRAFT spec:a.b.c:APPROVED", "READY"],
  ["DRAFT spec:io/csv:APPROVED", "READY"],
  ["DRAFT spec:other/wire:DRAFT", "READY"],
  ["DRAFT spec:io/json", "BLOCKED"],
  ["DRAFT adr:db:confirmed", "READY"],
  ["DRAFT adr:db:accepted", "BLOCKED"],
  ["DRAFT adr:db", "READY"],
  ["DRAFT adr:none", "BLOCKED"],
  ["DRAFT kb:io/csv", "READY"],
  ["DRAFT kb:io/json", "BLOCKED"],
  ["DRAFT ticket:7", "BLOCKED"],
  ["BLOCKED", "READY"],
  ["READY kb:none", "BLOCKED"],
  ["SPECIFIED kb:none", "SPECIFIED"],
  ["SPECIFIED WD-09", "BLOCKED"],
])("%s is %s", async (wd, status) => {
  const deps_count = wd.split(" ").length - 1;
  expect(await first({ "WD-01": wd }, artifacts)).toMatchObject({ status, deps_count });
});

test("a spec needs the registry", async () => {
  const files = { ".spec/domains/a/b/c.md": spec("APPROVED") };
  expect((await first({ "WD-01": "DRAFT spec:a.b.c" }, files)).status).toBe("BLOCKED");
});

test.each([
  ["SPECIFYING", "SPECIFYING"],
  ["IN_PROGRESS", "IMPLEMENTING"],
  ["COMPLETE", "COMPLETE"],
])("a stored %s is not checked", async (stored, status) => {
  const wd = await first({ "WD-01": `${stored} WD-09` });
  expect(wd).toMatchObject({ status, deps_count: 0, blockers: [] });
});

test.each([
  ["SPECIFIED", "SPECIFIED", "READY"],
  ["SPECIFIED", "IMPLEMENTING", "READY"],
  ["COMPLETE", "IMPLEMENTING", "BLOCKED"],
  ["DRAFT", "DRAFT", "BLOCKED"],
  ["SPECIFIED", "SPECIFIED WD-03", "BLOCKED"],
])("needing %s of a later WD that is %s gives %s", async (wanted, target, status) => {
  const wds = { "WD-01": `DRAFT wd:WD-02:${wanted}`, "WD-02": target, "WD-03": "DRAFT" };
  expect((await first(wds)).status).toBe(status);
});

test.each([
  ["COMPLETE", workGroup("db", { "WD-01": "COMPLETE" }), "SPECIFIED"],
  ["COMPLETE", workGroup("db", { "WD-01": "COMPLETE", "WD-02": "DRAFT" }), "BLOCKED"],
  ["COMPLETE", workGroup("db", {}), "BLOCKED"],
  ["COMPLETE", workGroup("_archive/db", { "WD-01": "COMPLETE" }), "BLOCKED"],
  ["SPECIFIED", workGroup("db", { "WD-01": "COMPLETE" }), "BLOCKED"],
])("a dependency on another group, case %#", async (state, files, status) => {
  const charter = `---\nexternal_deps:\n  - { type: group, ref: "db", required_state: ${state} }\n---\n`;
  const wd = await first({ "WD-01": "SPECIFIED" }, { ...files, ".work/g/work.md": charter });
  expect(wd.status).toBe(status);
  expect(wd.blockers).toEqual(
    status === "BLOCKED" ? [expect.stringMatching(/^external group:db — /)] : [],
  );
});

test("cycles, unknown references and duplicates are named, and never READY", async () => {
  const app = folder(
    workGroup("g", {
      "WD-01": "DRAFT WD-02",
      "WD-02": "COMPLETE WD-01",
      "WD-03": "DRAFT WD-77",
      "WD-04": "DRAFT",
    }),
  );
  app.write({ ".work/g/WD-04-copy.md": app.read(".work/g/WD-04.md") });
  const { data, failure } = await validateGroup(app, "g");
  expect(failure?.code).toBe("INVALID_GROUP");
  expect(data.problems.map(({ message }) => message)).toEqual([
    "WD-03 needs WD-77, which does not exist",
    "duplicate id WD-04, in .work/g/WD-04-copy.md and .work/g/WD-04.md",
    "dependency cycle WD-01 → WD-02 → WD-01",
  ]);
  expect((await groupStatus(app, "g")).data.summary).toMatchObject({ ready: 0, blocked: 4 });
});

test("groups that wait for each other are named", async () => {
  const needs = (ref: string) => `---\nexternal_deps: [{ type: group, ref: ${ref} }]\n---\n`;
  const app = folder({ ".work/a/work.md": needs("b"), ".work/b/work.md": needs("a") });
  const { data } = await validateGroup(app, "a");
  expect(data.problems).toMatchObject([{ kind: "cycle", ids: ["a", "b"] }]);
});

test("the graph keeps a title as text", async () => {
  const app = folder(workGroup("g", { "WD-01": "COMPLETE", "WD-02": "DRAFT WD-01" }));
  app.edit(".work/g/WD-01.md", "Title of WD-01", 'a"] <b>');
  const { mermaid } = (await drawGroup(app, "g")).data;
  expect(mermaid).toContain('WD_01["WD-01: a#34;] #60;b#62; (COMPLETE)"]');
  expect(mermaid).toContain("WD_01 --> WD_02");
});
