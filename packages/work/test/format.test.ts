import { folder } from "@peaks/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { claimWd } from "../src/claim.js";
import { definitionText, parseDefinition } from "../src/format/definition.js";
import { parseHeader } from "../src/format/yaml.js";
import { groupStatus, resolveGroup } from "../src/status.js";

const read = (header: string) => parseDefinition("WD-02.md", `---\nid: WD-02\n${header}\n---\n`);

const fields = async (yaml: string) => (await parseHeader("f", `---\n${yaml}\n---\n`)).header;

test.each(["needs: [WD-01]", "depends_on: WD-01", "Blocked_by:\n  - wd-01"])(
  "%j is a dependency",
  async (header) => {
    expect((await read(header))?.deps).toEqual([{ type: "wd", ref: "WD-01" }]);
  },
);

test("frontmatter that a second YAML parser accepts is read as that one reads it", async () => {
  const word = fc.constantFrom(
    ...[
      "a",
      "WD-01",
      "a b",
      '"q"',
      "'q'",
      '"a, b"',
      '"a # b"',
      "a:b",
      "a: b",
      "# c",
      "a #c",
      "a#c",
    ],
    ...[
      "",
      "[]",
      "{}",
      "[a, b]",
      "[a,]",
      "*x",
      "&x a",
      "|",
      "- a",
      "'it''s'",
      "~",
      "中",
      '"a\\n"',
      "a:",
    ],
  );
  const key = fc.constantFrom("k", "m", "n", "p");
  const line = fc
    .tuple(key, word, word, fc.constantFrom("", " ", "  ", "    "), fc.nat(11))
    .map(
      ([k, a, b, pad, shape]) =>
        [
          `${k}: ${a}`,
          `${k}:\n${pad}- ${a}`,
          `${k}:\n${pad}- { x: ${a}, y: ${b} }`,
          `${k}:\n${pad}- x: ${a}\n${pad}  y: ${b}`,
          `${k}: [${a}, ${b}]`,
          `${pad}- ${a}`,
          `${pad}${k}: ${a} ${b}`,
          `${k}: [{ x: ${a} },${pad}{ y: ${b} }]`,
          `${pad}${a}`,
          `${k}: >-\n${pad}${a}\n  ${b}`,
          `${k}: |\n  ${a}\n${pad}${b}`,
          `${k}: ${a}\n${pad}${b}`,
        ][shape],
    );
  let compared = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(line, { minLength: 1, maxLength: 3 }), async (lines) => {
      const text = lines.join("\n");
      // The two parsers differ on text that does not start with a key, and on keys with no value.
      if (!/^\w: /.test(text) || /\[.*:[,\]]|a: [,}]/.test(text)) return;
      let full: unknown;
      try {
        full = parse(`${text}\n`, { schema: "failsafe", logLevel: "error" });
      } catch {
        return;
      }
      compared++;
      expect(await fields(text)).toEqual(full);
    }),
    { numRuns: 8000 },
  );
  expect(compared).toBeGreaterThan(300);
});

test.each([
  'artifact_deps:\n  - { type: wd, ref: "WD-01", required_state: COMPLETE }',
  "artifact_deps:\n- type: wd\n  slug: WD-01\n  required_status: COMPLETE # why",
  "artifact_deps: [{type: wd, path: WD-01, required_state: COMPLETE}]",
  'artifact_deps:\n  - {\n      "type": "wd", "ref": "WD-01",\n      "required_state": "COMPLETE",\n    }',
  "first: &first { type: wd, ref: WD-01, required_state: COMPLETE }\nartifact_deps: [*first]",
  "Artifact_Deps:\n\t* { Type: WD, Ref: wd-01, Required_State: COMPLETE }",
])("reads the dependency in %j", async (header) => {
  expect((await read(header))?.deps).toEqual([{ type: "wd", ref: "WD-01", state: "COMPLETE" }]);
});

test.each([
  ["title: Export: CSV", "Export: CSV"],
  ["title: [WIP] Export", "[WIP] Export"],
  ["title: `peaks` export", "`peaks` export"],
  ["title: >-\n  Two\n  lines", "Two lines"],
  ["title: 2027", "2027"],
  ["**Title**： 导出", "导出"],
])("reads the title in %j", async (header, title) => {
  expect((await read(header))?.title).toBe(title);
});

test("wrapped text is joined", async () => {
  expect(await fields("a: >-\n  x: 1\n  y\n\nb: |\n  x\n  y\nc: x\n  y")).toEqual({
    a: "x: 1 y",
    b: "x\ny\n",
    c: "x y",
  });
});

test("any frontmatter is read or called damaged, and a huge one is refused by its size", async () => {
  const piece = fc.constantFrom(
    ..."status|artifact_deps|produces|title|type|ref|wd|WD-01|__proto__|<<".split("|"),
    ...[": ", "\n", "\n  - ", ..."{}[],\"'&*!>|#?\t "],
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { size: "medium" }), async (pieces) => {
      await read(pieces.join("")).catch((error) => expect(error.code).toBe("DAMAGED_FILE"));
    }),
    { numRuns: 500 },
  );
  await expect(read(`a: ${"[".repeat(200_000)}`)).rejects.toThrow("over 100 KB");
});

test("strings among the products are ignored", async () => {
  const wd = await read(
    'produces:\n  - spec:a.b # note\n  - { type: spec, path: "io/csv", kind: x }',
  );
  expect(wd?.produces).toEqual([{ type: "spec", ref: "io/csv" }]);
});

test("any title survives being written, and adds no key", async () => {
  const piece = fc.constantFrom(
    "a",
    ": ",
    "\n",
    "status",
    "#",
    '"',
    "'",
    "---",
    "\\",
    "中",
    "[",
    " ",
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece), async (pieces) => {
      const title = `x${pieces.join("")}`;
      const text = definitionText("g", { id: "WD-01", title, acceptance: [title], needs: [] });
      expect(await parseDefinition("f", text)).toMatchObject({
        title: title.replace(/\s+/g, " ").trim(),
        stored: "DRAFT",
      });
    }),
  );
});

test.each([
  ["status: DRAFT", "status: SPECIFYING"],
  ['status:   "draft"  # keep', 'status:   "SPECIFYING"  # keep'],
  ["**Status**: `DRAFT`  ", "**Status**: `SPECIFYING`  "],
  ["status：READY", "status： SPECIFYING"],
])("a claim rewrites %j and no other byte", async (before, after) => {
  const text = (line: string) =>
    `\uFEFF---\r\n# status: COMPLETE\r\nid: WD-01\r\n${line}\r\nextra:\r\n  status: x\r\n---\r\nstatus: DRAFT`;
  const app = folder({ ".work/g/WD-01.md": text(before) });
  await claimWd(app, { group: "g", id: "WD-01", expected: "DRAFT", new: "SPECIFYING" });
  expect(app.read(".work/g/WD-01.md")).toBe(text(after));
});

test("an empty expectation inserts the status line, and a mismatch changes nothing", async () => {
  const app = folder({ ".work/g/WD-01.md": "---\nid: WD-01\n---\n" });
  const claim = (expected: string) =>
    claimWd(app, { group: "g", id: "WD-01", expected, new: "in_progress" });
  await expect(claim("DRAFT")).rejects.toMatchObject({ code: "CLAIM_CONFLICT" });
  await expect(claim("READY")).rejects.toMatchObject({ code: "USAGE" });
  await claim("");
  expect(app.read(".work/g/WD-01.md")).toBe("---\nid: WD-01\nstatus: IMPLEMENTING\n---\n");
  await expect(claim("")).rejects.toMatchObject({ code: "CLAIM_CONFLICT" });
});

test.each([
  "---\nid: WD-01\nstatus: COMPLETE\n",
  "---\nid: WD-01\nstatus: COMPLETE\nstatus: DRAFT\n---\n",
  "---\nid: WD-01\nartifact_deps:\n  - { type: wd, ref: WD-02\n---\n",
  "---\nid: ../x\n---\n",
  "",
])("the damaged %j is named and blocked", async (text) => {
  const { data, warnings } = await groupStatus(folder({ ".work/g/WD-01.md": text }), "g");
  expect(data.wds).toMatchObject([{ id: "WD-01", status: "BLOCKED" }]);
  expect(warnings?.[0]).toMatch(/^\.work\/g\/WD-01\.md(:\d+)? is damaged/);
});

test("resolving replaces an older table, and keeps the prose", async () => {
  const app = folder({
    ".work/g/manifest.md": "# G\r\n\r\n| WD | Old |\r\n|--|--|\r\n| WD-09 | x |\r\n\r\nNotes\r\n",
    ".work/g/WD-10.md": "---\nid: WD-10\ntitle: a | b\nproduces: [{type: kb, path: k}]\n---\n",
    ".work/g/WD-9.md": "---\nid: WD-9\ntitle: c\ndomains: [x, y]\nartifact_deps: [kb:k]\n---\n",
    ".work/g/WD-notes.md": "no id",
  });
  await resolveGroup(app, "g");
  expect(app.read(".work/g/manifest.md").split("\r\n")).toEqual([
    ...["# G", "", "| WD | Title | Status | Domains | Deps | Produces |", expect.any(String)],
    "| WD-9 | c | BLOCKED | x,y | 1 | — |",
    "| WD-10 | a \\| b | READY | — | 0 | kb:k |",
    ...["", "Notes", ""],
  ]);
  expect(JSON.parse(app.read(".work/g/_readiness.json"))).toMatchObject({
    schema_version: 1,
    summary: { total: 2, ready: 1, blocked: 1 },
    wds: [{ blockers: ["kb:k — .kb/k.md does not exist"] }, { unblocks: ["WD-9"] }],
  });
});
