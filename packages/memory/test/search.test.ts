import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { relevantMemories } from "../src/relevant.js";
import { searchMemories } from "../src/search.js";
import { queryWords } from "../src/words.js";
import { DIR, note, store } from "./fixture.js";

const notes = {
  money: note("Money is integer cents", "All amounts in the cart are cents. Round once."),
  retry: note("Retry failed webhooks", "Call scheduleHTTPRetry in src/billing/invoice_queue.ts."),
  cache: note("Caching", `${"Filler text. ".repeat(40)}Redis keeps money, money, money.`, "lesson"),
  auth: note("Authentication uses TypeScript guards", "Descartes would add a session."),
  zh: note("结算规则", "购物车里的金额一律使用整数保存。"),
  ja: note("設定", "データベースの接続は再利用する。"),
  ru: note("Платежи", "Округление выполняется один раз."),
  "file-only": "Not much else.",
};

const names = (found: { name: string }[]) => found.map(({ name }) => name);

describe("search", () => {
  test.each([
    ["money", ["money", "cache"]],
    ["how do we round CENTS?", ["money"]],
    ["cart", ["money"]],
    ["retries", ["retry"]],
    ["cache", ["cache"]],
    ["authent", ["auth"]],
    ["http", ["retry"]],
    ["schedulehttpretry", ["retry"]],
    ["invoiceQueue", ["retry"]],
    ["src/billing", ["retry"]],
    ["script", ["auth"]],
    ["webhoks", ["retry"]],
    ["itneger", ["money"]],
    ["gurads", ["auth"]],
    ["guadrs", ["auth"]],
    ["gurads redsi", ["auth", "cache"]],
    ["mony", ["money", "cache"]],
    ["redsi money", ["cache", "money"]],
    ["金额", ["zh"]],
    ["金额怎么保存", ["zh"]],
    ["车", ["zh"]],
    ["接続", ["ja"]],
    ["データベース", ["ja"]],
    ["округление", ["ru"]],
    ["file", ["file-only"]],
    ["kubernetes", []],
    ["notes", []],
    ["description", []],
    ["(.*", []],
  ])("%j finds %j", (query, expected) => {
    const found = names(searchMemories(store(notes), query).data.results);
    expect(query.includes(" ") ? found.sort() : found).toEqual(expected);
  });

  test.each([
    ["ПЛАТЁЖ", "Один платёж."],
    ["платёж", "Один ПЛАТЁЖ."],
    ["платжё", "Один Платёж."],
    ["invoice", "保存invoice金额"],
    ["invocie", "“invoice”"],
    ["한국", "대한국민"],
  ])("%j is found in %j", (query, body) => {
    const app = store({ yes: note("Other", body), no: note("Other", "中文 слово word") });
    expect(names(searchMemories(app, query).data.results)).toEqual(["yes"]);
  });

  test("any query gives distinct notes, and one slip anywhere in a word still finds it", () => {
    const app = store(notes);
    const search = (query: string) => names(searchMemories(app, query).data.results);
    fc.assert(
      fc.property(fc.string({ unit: "binary" }), (query) => {
        const found = search(query);
        expect(found).toEqual([...new Set(found)]);
      }),
    );
    const word = "webhooks";
    for (let at = 0; at < word.length - 1; at++) {
      const [before, after] = [word.slice(0, at), word.slice(at + 2)];
      const [a, b] = [word[at], word[at + 1]];
      for (const slip of [`${b}${a}`, `${b}`, `z${b}`, `${a}z${b}`]) {
        expect(search(before + slip + after), before + slip + after).toContain("retry");
      }
    }
  });

  test("shows where the word is, keeps to a kind, and sees an edit at once", () => {
    const app = store(notes);
    const { results } = searchMemories(app, "money", { kind: "lesson" }).data;
    expect(results).toMatchObject([
      { name: "cache", snippet: expect.stringMatching(/^….*Redis keeps money/) },
    ]);
    app.edit(`${DIR}/cache.md`, "Redis", "Kafka");
    const before = app.snapshot();
    expect(names(searchMemories(app, "kafka").data.results)).toEqual(["cache"]);
    expect(app.snapshot()).toEqual(before);
  });

  test("more of the words come first, then the rarer word", () => {
    const common = Array.from({ length: 9 }, (_, n) => [`n${n}`, note("Other", "queue")]);
    const rest = { rare: note("Other", "zebra"), both: note("Other", "zebra queue") };
    const { results } = searchMemories(
      store({ ...Object.fromEntries(common), ...rest }),
      "queue zebra",
    ).data;
    expect(names(results).slice(0, 3)).toEqual(["both", "rare", "n0"]);
  });

  test.each([
    [
      "is in a few titles",
      "invoice",
      (n: number) => note(n < 4 ? "Invoice" : "Other", "invoice invoice"),
    ],
    [
      "comes with more",
      "invoice tax parcel refund",
      (n: number) => note("Other", n < 25 ? "invoice tax parcel refund" : ""),
    ],
    ["has a rare longer form", "invoice", (n: number) => note(n ? "Other" : "Invoicer", "invoice")],
    [
      "stands beside longer forms of the rare one",
      "invoice",
      (n: number) => note("Other", n < 12 ? "invoice" : "zeppelinist"),
    ],
  ])("the one note with a rare word comes first when the common word %s", (_, common, other) => {
    const others = Array.from({ length: 30 }, (_, n) => [`n${n}`, other(n)]);
    const app = store({ ...Object.fromEntries(others), rare: note("Other", "zeppelin") });
    expect(searchMemories(app, `${common} zeppelin`).data.results[0]?.name).toBe("rare");
  });

  test("titles come first however many there are, within the budget", () => {
    const titled = Array.from({ length: 30 }, (_, n) => [`n${n}`, note(`Queue ${n}`)]);
    const app = store({ body: note("Other", "queue ".repeat(50)), ...Object.fromEntries(titled) });
    expect(searchMemories(app, "queue").data).toMatchObject({ total: 31, omitted: 21 });
    expect(searchMemories(app, "queue", { budget: 9000 }).data.results.at(-1)?.name).toBe("body");
    expect(JSON.stringify(searchMemories(app, "queue", { budget: 100 })).length).toBeLessThan(400);
  });
});

test.each([
  ["Add cart discounts", ["money"]],
  ["Fix webhook retries", ["retry"]],
  ["Move money out of Redis", ["money", "cache"]],
  ["修复购物车的折扣", ["zh"]],
  ["Add a dark theme to the settings page", []],
  ["Upgrade Redis", []],
  ["Fix the bug", []],
])("the title %j brings up %j", (title, expected) => {
  expect(names(relevantMemories(store(notes), title))).toEqual(expected);
});

test("a particle between two words is not looked for, and one inside a word is", () => {
  expect(queryWords("飞艇的发票")).toEqual(["飞艇", "发票"]);
  expect(queryWords("目的地址")).toEqual(["目的", "地址"]);
  expect(queryWords("了解")).toEqual(["了解"]);
});
