import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { folder, repository } from "@peaks/testkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseDocument } from "yaml";
import { listMemories, standingRules } from "../src/list.js";
import { addMemory, extractMemories, forgetMemory, showMemory } from "../src/manage.js";
import { bodyIn, parseFields, parseNote } from "../src/note.js";
import { formatNote } from "../src/save.js";
import { block, DIR, inStore, note, store } from "./fixture.js";

const INDEX = `${DIR}/index.json`;

describe("reading", () => {
  test("every shape of note loads", () => {
    const app = store({
      usual: note("Usual"),
      top: "\uFEFF---\r\nTitle: Top level\r\nkind: RULE\r\n---\r\nBody",
      own: note("Own", "", "constructor"),
      bare: "```\n# no\n```\n# Bare\n\nText",
      empty: "",
      colon: note("Fix: the thing", "", "lesson"),
      quote: note('"Open', "", "lesson"),
      folded: note(">\n  Two\n  lines"),
      "team/deep": note("Deep"),
      "archived/old": note("Old"),
      MEMORY: "# Index",
    });
    symlinkSync(".", join(app.root, DIR, "team/loop"));
    const { data, warnings } = listMemories(app);
    expect(data.memories.map(({ kind, name, title }) => `${kind} ${name} ${title}`)).toEqual([
      "rule top Top level",
      "decision folded Two lines",
      "decision usual Usual",
      "decision deep Deep",
      "lesson colon Fix: the thing",
      'lesson quote "Open',
      "project bare Bare",
      "project empty empty",
      "constructor own Own",
    ]);
    expect(warnings).toEqual([expect.stringMatching(/^2 notes with invalid YAML/)]);
  });

  test.each(["[WIP]", "{id}", "Fix: issue #12", "`a` b"])(
    "the title %j reads as typed",
    (title) => {
      expect(showMemory(store({ a: note(title) }), "a").data.title).toBe(title);
    },
  );

  test("notes that claim one name can each be shown", () => {
    const app = store({ a: "# One", "sub/a": "# Two", b: "---\nname: a\ntitle: Three\n---" });
    const names = listMemories(app).data.memories.map(({ name }) => name);
    expect(names.map((name) => showMemory(app, name).data.title)).toEqual(["One", "Three", "Two"]);
    expect(() => showMemory(app, "../config")).toThrow("No note is named");
  });

  test("a long note is read whole, and one over the limit is named", () => {
    const app = store({ long: "x".repeat(100_000), huge: "x".repeat(6_000_000) });
    expect(showMemory(app, "long").data.body).toHaveLength(100_000);
    expect(listMemories(app).warnings?.[0]).toContain("huge.md is over");
  });

  test("frontmatter reads as a second YAML parser reads it", () => {
    const value = fc.oneof(
      fc.string(),
      fc.constantFrom("", "a: b", "[a, b]", "'a'", "`a`", "a #b"),
    );
    const key = fc.constantFrom("title", "name", "metadata", "  type", "    kind");
    const line = fc.tuple(key, fc.constantFrom(": ", ": ", ":"), value).map((all) => all.join(""));
    fc.assert(
      fc.property(fc.array(line, { minLength: 1, maxLength: 3 }), (lines) => {
        const header = `${lines.join("\n")}\n`;
        const document = parseDocument(header, { schema: "failsafe", logLevel: "error" });
        // The two parsers differ on whether text may start indented and then step back.
        fc.pre(!header.includes("*") && !/^ +\w+:\S/.test(header));
        const { valid, fields } = parseFields(header);
        expect(valid).toBe(document.errors.length === 0);
        const title = valid && document.get("title");
        if (typeof title === "string") expect(fields.get("title")).toBe(title.trim());
      }),
      { numRuns: 1000 },
    );
  });

  test("any title comes back as it was written", () => {
    const title = fc.string({ minLength: 1 }).filter((text) => text === text.trim());
    fc.assert(
      fc.property(title, (title) => {
        const fact = { title, kind: "rule", body: "---\nkind: other" };
        const bytes = Buffer.from(formatNote("a", fact));
        const read = { ...parseNote(`${DIR}/a.md`, bytes), body: bodyIn(bytes) };
        expect(read).toMatchObject({ ...fact, validHeader: true });
      }),
    );
  });
});

describe("listing", () => {
  const many = () =>
    store(
      Object.fromEntries(
        Array.from({ length: 200 }, (_, n) => [
          `n${n}`,
          note(`Note ${n}`, "金额 ".repeat(200), n % 2 ? "rule" : "lesson"),
        ]),
      ),
    );

  test("keeps to its budget, rules first", () => {
    const app = many();
    for (const budget of [undefined, 100, 500]) {
      const report = listMemories(app, { budget });
      const { total, byKind, memories, omitted } = report.data;
      expect(Buffer.byteLength(JSON.stringify(report))).toBeLessThan((budget ?? 2000) * 4);
      expect([total, memories.length + omitted, byKind.rule]).toEqual([200, 200, 100]);
      expect(memories.filter(({ kind }) => kind !== "rule")).toEqual([]);
    }
    const { memories } = listMemories(app, { kind: "Lesson", full: true }).data;
    expect([memories.length, memories[0]?.body?.length]).toEqual([100, 599]);
  });

  test("standing rules fit the room given", () => {
    const rules = standingRules(many(), 1000);
    expect(rules.length).toBeLessThanOrEqual(1000);
    expect(rules).toMatch(/^- Note 1: 金额.*\n95 more/s);
    expect(standingRules(store({ a: note("A", "B", "rule"), c: note("C") }), 99)).toBe("- A: B");
  });
});

describe("writing", () => {
  test("a preview writes nothing, and the same notes again change nothing", async () => {
    const app = folder({ "h.md": block("金额用整数") + block("时间用 UTC", "Why.", "reference") });
    const before = app.snapshot();
    expect((await extractMemories(app, ["h.md"])).data).toMatchObject({
      extractedCount: 2,
      writtenFiles: [],
    });
    expect(app.snapshot()).toEqual(before);
    const { writtenFiles } = (await extractMemories(app, ["h.md"], true)).data;
    expect(writtenFiles).toEqual([`${DIR}/金额用整数.md`, `${DIR}/时间用-utc.md`]);
    expect(app.read(`${DIR}/金额用整数.md`)).toBe(
      "---\nname: 金额用整数\ndescription: 金额用整数\nmetadata:\n  type: lesson\n  sourceArtifact: h.md\n---\nWhy.\n",
    );
    expect(JSON.parse(app.read(INDEX))).toMatchObject({
      version: 1,
      hot: { rule: [], lesson: [{ name: "金额用整数", sourcePath: writtenFiles[0] }] },
      warm: { reference: [{ kind: "reference", description: "时间用 UTC" }] },
    });
    const written = app.snapshot();
    await extractMemories(app, ["h.md"], true);
    expect(app.snapshot()).toEqual(written);
  });

  test("names never collide", async () => {
    const titles = ["C++", "C#", "!!!", "???", "Memory", "../../up"];
    const app = store({ UP: "# Other" });
    app.write({ "h.md": titles.map((title) => block(title)).join("") + block("C#", "New.") });
    const { data, warnings } = await extractMemories(app, ["h.md"], true);
    expect(data.memories.map(({ name }) => name).join(" ")).toBe(
      "c c-2 note note-2 memory-2 up-2 c-3",
    );
    expect(warnings).toEqual(["c-3 has the same title as c-2. Both are kept."]);
  });

  test("a secret reaches neither the note nor its name", async () => {
    const [app, secret] = [folder(), `ghp_${"a1".repeat(15)}`];
    await addMemory(app, { title: `Design token ${secret}`, body: secret });
    expect(JSON.stringify(app.snapshot())).not.toContain("a1a1");
    expect(listMemories(app).data.memories[0]?.title).toBe("Design token [REDACTED]");
  });

  test("a missing document or a newer index stops everything", async () => {
    const app = folder({ "h.md": block("A"), [INDEX]: '{"version": 2}' });
    await expect(extractMemories(app, ["h.md", "no.md"], true)).rejects.toThrow("no.md");
    await expect(extractMemories(app, ["h.md"], true)).rejects.toThrow("version 2");
    expect(app.has(`${DIR}/a.md`)).toBe(false);
  });

  test("an index with conflict markers is made anew", async () => {
    const app = store({ a: note("A") }).write({ [INDEX]: "<<<<<<< HEAD" });
    expect((await addMemory(app, { title: "B" })).warnings?.[0]).toContain("index.json");
    expect(JSON.parse(app.read(INDEX)).hot.decision).toHaveLength(1);
  });

  test("forgetting archives a note without overwriting an older one", async () => {
    const app = store({ a: note("New"), "archived/a": "old" });
    expect((await forgetMemory(app, "a")).data.path).toBe(`${DIR}/archived/a-2.md`);
    expect([listMemories(app).data.total, app.read(`${DIR}/archived/a.md`)]).toEqual([0, "old"]);
    expect(JSON.parse(app.read(INDEX)).hot.decision).toEqual([]);
  });
});

test("forgetting a note again finishes a call that was cut short", async () => {
  const app = repository(inStore({ gone: note("Gone") }));
  await addMemory(app, { title: "Kept" });
  app.write({ [`${DIR}/archived/gone.md`]: note("Gone") }).remove(`${DIR}/gone.md`);
  expect(app.read(INDEX)).toContain("gone");
  await expect(forgetMemory(app, "gone")).rejects.toMatchObject({ code: "MEMORY_NOT_FOUND" });
  expect(app.read(INDEX)).not.toContain("gone");
});

test("a linked worktree also sees the main checkout's notes", async () => {
  const main = repository(inStore({ shared: note("Shared") }));
  main.git("worktree", "add", "side");
  const side = main.write(inStore({ later: note("Later") })).at("side");
  const names = () => listMemories(side).data.memories.map(({ name }) => name);
  expect(names()).toEqual(["shared", "later"]);
  await forgetMemory(side, "shared");
  expect([names(), main.has(`${DIR}/shared.md`)]).toEqual([["later"], true]);
  expect(side.read(INDEX)).not.toContain("later");
});
