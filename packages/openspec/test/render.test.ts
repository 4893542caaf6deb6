import { folder, type Project } from "@peaks/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { changeToRd, showChange } from "../src/read.js";
import { renderChange } from "../src/render.js";
import { verdicts } from "./oracle.js";
import { AUTH } from "./samples.js";

const least = {
  changeId: "add-reset",
  why: "People forget.",
  whatChanges: ["A reset link"],
  acceptanceCriteria: ["The link works once"],
};

const requirement = (name: string, text = "It SHALL work.") => ({
  name,
  text,
  // biome-ignore lint/suspicious/noThenProperty: a scenario's own word
  scenarios: [{ name: "Usual", when: "asked", then: ["it answers", "it logs"] }],
});

const most = {
  ...least,
  outOfScope: ["SMS"],
  dependencies: ["A mailer"],
  risks: ["Spam"],
  design: "# Design\n\nSigned links.",
  tasks: [
    { heading: "1. Server", todos: ["1.1 Route"], doneItems: ["Table"] },
    { heading: "Page", todos: ["Form"] },
  ],
  deltas: [
    { capability: "mail/reset", purpose: "Sends links.", added: [requirement("Send")] },
    {
      capability: "auth",
      modified: [requirement("Enter")],
      removed: ["Logout"],
      renamed: [{ from: "Login", to: "Enter" }],
    },
  ],
};

function render(project: Project, request: object, options: object = { apply: true }) {
  project.write({ "request.json": JSON.stringify(request) });
  return renderChange(project, { request: "request.json", ...options });
}

test("OpenSpec accepts what is rendered, whatever the text holds", async () => {
  const project = folder({ "openspec/specs/auth/spec.md": AUTH });
  const pieces = [
    "\n",
    "## Acceptance Criteria",
    "- [ ] 9.9 x",
    "```",
    "- ~~~",
    "<!--",
    "### Requirement: X",
    " ",
    "登录",
  ];
  const texts = fc
    .sample(fc.array(fc.constantFrom(...pieces), { maxLength: 8 }), 25)
    .map((parts) => `${parts.join("")}.`);
  await render(project, { ...least, changeId: "least" });
  await render(project, { ...most, changeId: "most" });
  for (const [index, text] of texts.entries()) {
    const changeId = `odd-${index}`;
    await render(project, {
      ...least,
      changeId,
      why: text,
      whatChanges: [text],
      tasks: [{ heading: text, todos: [text, "Last"] }],
      deltas: [
        { capability: "odd", purpose: text, added: [requirement(text, `It MUST.\n${text}`)] },
      ],
    });
    expect(showChange(project, changeId).data, text).toMatchObject({
      proposal: { acceptanceCriteria: least.acceptanceCriteria },
      deltas: [{ operation: "ADDED" }],
      totalTasks: 2,
    });
  }
  expect(Object.values(await verdicts(project, true))).toEqual(Array(27).fill(true));
});

test("what is rendered reads back", async () => {
  const project = folder({ "openspec/specs/auth/spec.md": AUTH });
  await render(project, most);
  const { acceptanceCriteria, design, tasks, deltas, ...proposal } = most;
  expect(changeToRd(project, "add-reset").data).toMatchObject({
    ...proposal,
    acceptance: acceptanceCriteria,
    commitBoundaries: [
      { heading: "1. Server", todos: ["1.1 Route"], doneItems: ["1.2 Table"] },
      { heading: "2. Page", todos: ["2.1 Form"] },
    ],
  });
  expect(project.read("openspec/changes/add-reset/design.md")).toBe(`${design}\n`);
});

test("overwriting needs its flag, drops stale deltas and keeps other files", async () => {
  const project = folder({ "openspec/specs/auth/spec.md": AUTH });
  await render(project, most);
  const change = project.at("openspec/changes/add-reset").write({ "notes.md": "mine" });
  await expect(render(project, least)).rejects.toMatchObject({ code: "OPENSPEC_CHANGE_EXISTS" });
  await render(project, least, { apply: true, overwrite: true });
  expect(Object.keys(change.snapshot()).sort()).toEqual([
    ".openspec.yaml",
    "notes.md",
    "proposal.md",
  ]);
  expect(change.read(".openspec.yaml")).toContain("skip_specs: true");
});

test.each([
  [{ changeId: "../out" }, "not a valid changeId"],
  [{ changeId: "archive" }, "not a valid changeId"],
  [{ why: " " }, "why: must not be empty"],
  [{ delta: [] }, "delta"],
  [{ deltas: [{ capability: "../x" }] }, "capability"],
  [{ deltas: [{ capability: "x" }] }, "no delta section"],
])("%j is refused, and nothing is written", async (change, cause) => {
  const project = folder();
  await expect(render(project, { ...least, ...change })).rejects.toThrow(cause);
  expect(Object.keys(project.snapshot())).toEqual(["request.json"]);
});

test("secrets are not stored", async () => {
  const project = folder();
  await render(project, { ...least, why: `It leaked ghp_${"a1".repeat(18)}` });
  expect(showChange(project, "add-reset").data.proposal?.why).toBe("It leaked [REDACTED]");
});
