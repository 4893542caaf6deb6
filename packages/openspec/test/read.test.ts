import { folder } from "@peaks/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { changeToRd, listChanges, showChange } from "../src/read.js";
import { validateChange } from "../src/validate.js";
import { generatedSample } from "./generated.js";
import { changeFiles, invalid, sound } from "./samples.js";

const tasks = `# Tasks

## 1. Server
- [x] 1.1 Route
  - [ ] 1.1.1 Limit, which
    wraps
1. [X] Numbered
+ [~] Started
- [a](link)
\`\`\`
- [ ] An example
\`\`\`
<!-- - [ ] Dropped -->

## Notes
None.

## 3. Page
* [ ] 3.1 Form
`;

const withFiles = (files: Record<string, string>) =>
  folder(changeFiles("c", { ...sound["every-kind"], files }));

test.each(["\n", "\r\n"])("tasks count when nested or numbered, with %j endings", (end) => {
  const project = withFiles({ "tasks.md": `\uFEFF${tasks.replaceAll("\n", end)}` });
  expect(listChanges(project).data.changes).toEqual([
    { id: "c", status: "in-progress", completedTasks: 2, totalTasks: 5 },
  ]);
  expect(changeToRd(project, "c").data.commitBoundaries).toEqual([
    {
      section: 1,
      heading: "1. Server",
      todos: ["1.1.1 Limit, which wraps", "Started"],
      doneItems: ["1.1 Route", "Numbered"],
    },
    { section: 3, heading: "3. Page", todos: ["3.1 Form"], doneItems: [] },
  ]);
});

test("the list skips the archive, and names an unreadable tasks file", () => {
  const project = folder({
    "openspec/changes/archive/2020-01-01-old/tasks.md": "",
    "openspec/changes/bad/tasks.md/x": "",
    "openspec/changes/done/tasks.md": "- [x] a",
    "openspec/changes/idea/proposal.md": "",
  });
  const { data, warnings } = listChanges(project);
  expect(data.changes.map(({ status }) => status)).toEqual(["damaged", "complete", "no-tasks"]);
  expect(warnings).toEqual([expect.stringContaining("bad/tasks.md")]);
  expect(listChanges(folder()).data.changes).toEqual([]);
});

test("acceptance is the proposal's criteria, else the scenarios", () => {
  const proposal = "## Why\nX\n\n## **acceptance criteria:**\n1. Fast\n* [ ] Safe\n";
  expect(changeToRd(withFiles({ "proposal.md": proposal }), "c").data.acceptance).toEqual([
    "Fast",
    "Safe",
  ]);
  expect(changeToRd(withFiles({}), "c").data.acceptance).toContain(
    "Again: WHEN it is asked THEN it answers",
  );
  const bare = folder(changeFiles("c", sound["skip-specs"]!));
  expect(changeToRd(bare, "c").warnings).toEqual([expect.stringContaining("Acceptance Criteria")]);
});

test("show names each requirement that the change touches", () => {
  expect(showChange(withFiles({}), "c").data).toMatchObject({
    proposal: { why: "Because." },
    deltas: [
      { spec: "c", operation: "ADDED", requirement: "Reset" },
      { spec: "c", operation: "MODIFIED", requirement: "Login" },
      { spec: "c", operation: "REMOVED", requirement: "Logout" },
    ],
  });
});

test("an issue gives its file and line", () => {
  expect(validateChange(folder(changeFiles("c", invalid["dropped-scenario"]!)), "c")).toMatchObject(
    {
      failure: { code: "OPENSPEC_INVALID" },
      data: { issues: [{ level: "ERROR", path: "openspec/changes/c/specs/c/spec.md", line: 3 }] },
    },
  );
});

test.each([
  ["../c", "INVALID_ID"],
  ["archive", "OPENSPEC_CHANGE_NOT_FOUND"],
  ["C", "OPENSPEC_CHANGE_NOT_FOUND"],
])("the id %s is %s", (id, code) => {
  const project = withFiles({}).write({ "openspec/changes/archive/.gitkeep": "" });
  expect(() => showChange(project, id)).toThrow(expect.objectContaining({ code }));
});

test("a BOM and Windows line endings change no issue", () => {
  const project = folder();
  fc.assert(
    fc.property(generatedSample, (sample) => {
      const issues = (delta: string) =>
        validateChange(project.write(changeFiles("c", { delta })), "c").data;
      expect(issues(`\uFEFF${sample.delta!.replace(/\r?\n/g, "\r\n")}`)).toEqual(
        issues(sample.delta!),
      );
    }),
  );
});

test("no jumble of the format's pieces crashes a reader", () => {
  const piece = fc.constantFrom(
    ...["## ADDED Requirements", "## MODIFIED Requirements", "## RENAMED Requirements"],
    ...["## Purpose", "## Requirements", "### Requirement: ", "#### Scenario: ", "- FROM: "],
    ...["- TO: ", "- [ ] 1.1", "## 1. ", "skip_specs: ", "SHALL", "a", "`", "```", "<!--", "\r"],
  );
  const line = fc.array(piece, { maxLength: 2 }).map((pieces) => pieces.join(""));
  const app = folder({});
  const names = ["specs/a/spec.md", "tasks.md", "proposal.md", ".openspec.yaml"];
  const paths = [...names.map((name) => `openspec/changes/c/${name}`), "openspec/specs/a/spec.md"];
  fc.assert(
    fc.property(fc.array(line, { size: "medium" }), (lines) => {
      app.write(Object.fromEntries(paths.map((path) => [path, lines.join("\n")])));
      const { valid, issues } = validateChange(app, "c", { all: true }).data;
      expect(valid).toBe(!issues.some(({ level }) => level === "ERROR"));
      expect(showChange(app, "c").data.id).toBe(changeToRd(app, "c").data.changeId);
    }),
  );
});
