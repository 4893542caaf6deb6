import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addMemory, listMemories, relevantMemories, searchMemories } from "../src/index.js";
import { DIR, inStore, note, store } from "./fixture.js";

const CACHE = ".peaks/_runtime/cache";
const notes = {
  money: note("Money is cents", "Redis keeps the totals."),
  retry: note("Retry: webhooks", "购物车 totals are retried."),
  plain: "# Totals\n",
};
const cached = (files: Record<string, string> = notes) =>
  store(files).write({ [`${CACHE}/.keep`]: "" });
const answers = (app: ReturnType<typeof store>) => [
  listMemories(app),
  relevantMemories(app, "Retry webhooks"),
  ...["totals", "redsi", "kafka", "购物"].map((query) => searchMemories(app, query)),
];

test("a deleted or damaged cache changes no answer", () => {
  const [app, expected] = [cached(), answers(store(notes))];
  expect(answers(app)).toEqual(expected);
  const filled = app.snapshot();
  expect([answers(app), app.snapshot()]).toEqual([expected, filled]);
  for (const path of [`${CACHE}/memory-notes.v1`, `${CACHE}/memory-terms.v3`]) {
    for (const text of [
      "",
      "[]",
      app.read(path).replace(/redis|Money/g, "kafka"),
      app.read(path).replace(";totals:", ";totems:"),
    ]) {
      expect(answers(app.write({ [path]: text }))).toEqual(expected);
    }
    app.remove(path);
    expect(answers(app)).toEqual(expected);
  }
});

test("an edit that keeps a note's size and time is seen, as are new and deleted notes", () => {
  const app = cached();
  const file = join(app.root, DIR, "money.md");
  const { atime, mtime } = statSync(file);
  for (const word of ["Kafka", "Redis", "Mongo", "Kafka", "Neo4j", "Spark", "Redis"]) {
    const money = notes.money.replace("Redis", word);
    app.write(inStore({ money }));
    utimesSync(file, atime, mtime);
    expect(answers(app)).toEqual(answers(store({ ...notes, money })));
  }
  app.write(inStore({ added: note("Kafka totals") })).remove(`${DIR}/money.md`);
  const { retry, plain } = notes;
  expect(answers(app)).toEqual(answers(store({ retry, plain, added: note("Kafka totals") })));
});

test("notes with more words than one batch holds are all found", () => {
  const many = Array.from({ length: 90_000 }, (_, at) => `w${at}`).join(" ");
  const app = cached({
    a: note("First", `zebra ${many}`),
    b: note("Second", "zebra zebra w77777"),
  });
  const found = (query: string) => searchMemories(app, query).data.results.map(({ name }) => name);
  expect(["zebra", "w77777", "w89999"].map(found)).toEqual([["b", "a"], ["a", "b"], ["a"]]);
});

test("a note whose name another one claims is found by its path instead", () => {
  const named = "---\nname: zebra\ndescription: Stripes\n---\n";
  const app = cached({ okapi: named });
  const totals = () => ["zebra", "okapi"].map((query) => searchMemories(app, query).data.total);
  expect(totals()).toEqual([1, 0]);
  app.write(inStore({ twin: named }));
  expect(totals()).toEqual([0, 1]);
});

test("a secret typed into a note stays out of the cache", () => {
  const secret = `ghp_${"a1".repeat(15)}`;
  const app = cached({ a: note(`Deploy ${secret}`), b: note("Deploy", secret) });
  expect(searchMemories(app, "deploy").data.total).toBe(2);
  app.remove(DIR);
  expect(JSON.stringify(app.snapshot())).not.toContain("a1a1");
});

test("a note can be added to more notes than the index has room for", async () => {
  const many = Array.from({ length: 16_000 }, (_, at) => [
    `n${at}`,
    note(`${at} ${"购物车".repeat(40)}`),
  ]);
  const app = store(Object.fromEntries(many));
  expect((await addMemory(app, { title: "One more", body: "Why." })).warnings).toEqual([]);
  expect(JSON.parse(app.read(`${DIR}/index.json`)).omitted).toBeGreaterThan(0);
});
