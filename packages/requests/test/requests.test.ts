import { type Files, folder } from "@peaks/testkit";
import { expect, test } from "vitest";
import { findRequest } from "../src/find.js";
import { allRequests } from "../src/list.js";
import { readRequest } from "../src/request.js";

const S = ".peaks/_runtime/s";
const prd = (id: string, day: number, type = "feature", name = id): Files => ({
  [`${S}/prd/requests/${name}.md`]: `# PRD Request ${id}\n- type: ${type}\n- created: 2030-01-0${day}\n- state: draft`,
});

test("a numbered file takes its id from its heading, and ids match exactly", () => {
  const project = folder({
    ...prd("Fix-Login", 1, "feature", "001-fix-login"),
    ...prd("002-thing", 1),
    ...prd("other", 1, "docs", "copied"),
  });
  expect(allRequests(project.root).map(({ id }) => id)).toEqual([
    "Fix-Login",
    "002-thing",
    "copied",
  ]);
  expect(["login", "fix-login"].map((id) => findRequest(project, id))).toEqual([
    undefined,
    undefined,
  ]);
});

test("a request is found in any session, the current one first", () => {
  const twin = { ".peaks/_runtime/t/prd/requests/a.md": "- state: draft" };
  const project = folder({
    ...prd("a", 1),
    ...prd("b", 1),
    ...twin,
    ".peaks/_runtime/session.json": '{"sessionId": "t"}',
  });
  expect(["a", "b"].map((id) => findRequest(project, id)?.session.id)).toEqual(["t", "s"]);
});

test.each<[string, Files, (string | undefined)[]]>([
  [
    "the oldest request that needs it",
    { "audit/security.md": "Fine." },
    ["audit/security.md", undefined],
  ],
  [
    "the request that its heading names",
    { "audit/security.md": "# Security of `fix-login`\nFine." },
    [undefined, "audit/security.md"],
  ],
  [
    "the first file in table order that is not missing",
    {
      "audit/security-login.md": "<gap>",
      "audit/security.md": "# Empty",
      "rd/security-review.md": "Fine.",
    },
    ["rd/security-review.md", undefined],
  ],
  [
    "its own file first",
    { "audit/security-login.md": "Mine.", "audit/security.md": "Fine." },
    ["audit/security-login.md", undefined],
  ],
])("shared evidence goes by %s", (_, files, expected) => {
  const project = folder({
    ...prd("older-docs", 1, "docs"),
    ...prd("login", 2),
    ...prd("fix-login", 3),
  });
  project.at(S).write(files);
  const found = ["login", "fix-login"].map((id) => {
    const { evidence } = readRequest(project.root, findRequest(project, id)!);
    return evidence
      .find(({ spec, missing }) => spec.id === "security-review" && !missing)
      ?.path.slice(S.length + 1);
  });
  expect(found).toEqual(expected);
});
