import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { folder, repository } from "@peaks/testkit";
import { withoutBlock } from "@peaks/text";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readBlock, syncStandards, writeBlock } from "../src/standards/sync.js";

const RULES = ".claude/rules/peaks-standards.md";
const web = {
  "package.json": '{"scripts":{"test":"jest"},"dependencies":{"react":"^17.0.2","antd":"^4.24.0"}}',
  "src/components/CartRow.jsx": "class CartRow extends React.Component {}",
};
const apply = { apply: true };

test("the rules come from the project", async () => {
  const react = repository(web);
  const go = repository({
    "go.mod": "module x\nrequire github.com/gin-gonic/gin v1.9.1\n",
    "order_store.go": "",
    "order_store_test.go": "",
  });
  await Promise.all([react, go].map((project) => syncStandards(project, apply)));
  for (const text of ["antd 4", "react 17", "npm ", "src/components", "class components"]) {
    expect(react.read(RULES)).toContain(text);
    expect(go.read(RULES)).not.toContain(text);
  }
  for (const text of ["go test ./...", "gin 1", "snake_case", "beside the code"]) {
    expect(go.read(RULES)).toContain(text);
    expect(react.read(RULES)).not.toContain(text);
  }
});

test("a preview shows the difference and writes nothing, and a second run changes nothing", async () => {
  const project = repository(web);
  expect((await syncStandards(project, apply)).data.writtenFiles).toEqual([
    RULES,
    "AGENTS.md",
    "CLAUDE.md",
  ]);
  expect((await syncStandards(project, apply)).data).toEqual({
    plannedWrites: [],
    writtenFiles: [],
  });

  const before = project.edit("package.json", "^4.24.0", "^5.0.0").snapshot();
  const { plannedWrites } = (await syncStandards(project)).data;
  expect(plannedWrites).toMatchObject([{ path: RULES, action: "update" }]);
  expect(plannedWrites[0]?.diff).toMatch(/^- .*antd 4.*\n(?:.*\n)*\+ .*antd 5/);
  expect(project.snapshot()).toEqual(before);
});

test("what people wrote survives byte for byte", async () => {
  const own =
    "\uFEFF# 规则  \r\n\r\n```\r\n<!-- peaks-standards:start -->\r\n```\r\nNo newline at the end $&";
  const project = repository({ ...web, "CLAUDE.md": own });
  await syncStandards(project, apply);
  expect(project.read("CLAUDE.md").startsWith(own)).toBe(true);
  expect(project.read("CLAUDE.md")).not.toMatch(/[^\r]\n/);

  const wrapped = `Mine above\n${project.read(RULES)}Mine below`;
  project
    .write({ [RULES]: wrapped })
    .edit("package.json", "jest", "vitest run")
    .edit("package.json", "^17.0.2", "18");
  await syncStandards(project, apply);
  expect(project.read(RULES)).toMatch(/^Mine above\n<!--[\s\S]*react 18[\s\S]*-->\nMine below$/);
});

test("writing a block keeps any text, and reads back", () => {
  const piece = fc.constantFrom("a", " ", "\n", "\r\n", "# h", "<!-- c -->", "<!--", "é");
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join("");
      const once = writeBlock("f", text, ["one"]);
      expect(once.startsWith(text)).toBe(true);
      expect(readBlock("f", writeBlock("f", once, ["two"]))).toEqual(["two"]);
      expect(writeBlock("f", writeBlock("f", once, ["two"]), ["one"])).toBe(once);
      expect(withoutBlock(once, "peaks-standards")).toBe(text.trim());
    }),
  );
});

test.each(["<!-- peaks-standards:start -->\nmine\n", "```\nnever closed\n"])(
  "a file in which the block cannot be placed stops every write: %j",
  async (text) => {
    const project = folder({ ...web, "CLAUDE.md": text });
    const before = project.snapshot();
    await expect(syncStandards(project, apply)).rejects.toMatchObject({ code: "DAMAGED_FILE" });
    expect(project.snapshot()).toEqual(before);
  },
);

test("a new CLAUDE.md imports the AGENTS.md that it would hide", async () => {
  const project = folder({ ...web, "AGENTS.md": "Use tabs.\n" });
  await syncStandards(project, apply);
  expect(project.read("CLAUDE.md")).toContain("\n@AGENTS.md\n");
  expect((await syncStandards(project)).data.plannedWrites).toEqual([]);
});

test("a CLAUDE.md that links to AGENTS.md stays a link, with one block", async () => {
  const project = folder({ ...web, "AGENTS.md": "Use tabs.\n" });
  symlinkSync("AGENTS.md", join(project.root, "CLAUDE.md"));
  expect((await syncStandards(project, apply)).data.writtenFiles).toEqual([RULES, "AGENTS.md"]);
  expect(project.read("CLAUDE.md")).toBe(project.read("AGENTS.md"));
});
