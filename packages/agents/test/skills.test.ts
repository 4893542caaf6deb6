import { join } from "node:path";
import { workspaceRoot } from "@peaks/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { lintSkill } from "../src/index.js";
import { shippedSkills } from "../src/skills/files.js";

test("the nine skills keep to their budgets", () => {
  const skills = shippedSkills(join(workspaceRoot, "skills"));
  const texts = (pattern: RegExp) =>
    skills.filter(({ name }) => pattern.test(name)).map(({ files }) => files.get("SKILL.md")!);
  expect(skills).toHaveLength(9);
  expect(Buffer.byteLength(texts(/-(solo|prd|ui|rd|qa|sc|txt)$/).join(""))).toBeLessThan(12_000);
  expect(Buffer.byteLength(texts(/-(solo|prd|rd)$/).join(""))).toBeLessThan(7000);
  const descriptions = texts(/./).map((text) => /^description: (.*)/m.exec(text)![1]);
  expect(descriptions.join("").length).toBeLessThanOrEqual(1100);
});

const good = "---\nname: peaks-x\ndescription: Does x.\n---\n";
const lint = (text: string, parse = async (_: string[]) => {}) =>
  lintSkill({ name: "peaks-x", files: new Map([["SKILL.md", text]]) }, parse);

test.each([
  ["no frontmatter", "# No header"],
  ["not valid YAML", "---\nname: [\n---\n"],
  ["description is missing", "---\nname: peaks-x\n---\n"],
  ["the folder's name", good.replace("peaks-x", "peaks-y")],
  ["single hyphens", good.replace("peaks-x", "Peaks--x")],
  ["over 1024", good.replace("Does x.", "x".repeat(1025))],
  ["version is not an Agent Skills key", good.replace("name:", "version: 1\nname:")],
  ["metadata.version must be text", good.replace("name:", "metadata: {version: 1}\nname:")],
  ["references/more.md, which is missing", `${good}[more](references/more.md)`],
  ["over 500 lines", good + "\n".repeat(500)],
])("a fault is named: %s", async (fault, text) => {
  expect((await lint(text)).join()).toContain(fault);
});

test("commands are read from code as a shell would split them", async () => {
  const seen: string[][] = [];
  const body =
    'peaks in prose, `peaks start "<a b> c"`\n```sh\n peaks log --rid $RID > out # why\n```';
  expect(await lint(`\uFEFF${good}${body}`, async (args) => void seen.push(args))).toEqual([]);
  expect(seen).toEqual([
    ["start", "0 c"],
    ["log", "--rid", "0"],
  ]);
});

test("no text makes the linter throw", async () => {
  const pieces = [
    "---\n",
    "name: ",
    "`",
    "```\n",
    "peaks ",
    "${",
    "<a>",
    '"',
    "[",
    "](",
    "*a",
    "\n",
  ];
  const text = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(""));
  await fc.assert(
    fc.asyncProperty(text, async (body) => {
      expect(await lint(body)).not.toEqual([]);
      expect(await lint(good + body)).toBeInstanceOf(Array);
    }),
  );
});

test("a fault does not echo a long line", async () => {
  const refuse = () => Promise.reject(new Error("no"));
  expect((await lint(`${good}\`peaks ${"x".repeat(9000)}\``, refuse)).join().length).toBe(300);
});
