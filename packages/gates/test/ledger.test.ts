import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { LedgerEvent, mergeLedgers, stateOf } from "../src/index.js";
import { at, type Builder, prdText, report } from "./builder.js";

const deeds: Record<string, (request: Builder) => unknown> = {
  "work and advance": (r) => r.work().advance({ confirm: true }),
  edit: (r) => r.edit().advance(),
  waive: (r) => r.advance({ allowIncomplete: true, reason: "hurry" }),
  return: (r) => r.work(report("fail", "return-to-rd")).advance(),
  reword: (r) => r.write("prd", prdText.replace("900", `${r.clock}`)).advance(),
  block: (r) => r.move("rd", "blocked"),
  abandon: (r) => r.do({ to: "abandon", reason: "later" }),
  revive: (r) => r.do({ to: "revive" }),
  reopen: (r) => r.do({ to: "reopen", reason: "again", confirm: true, granted: 1 }),
  retype: (r) => r.do({ to: "retype", type: "bugfix", reason: "it worked once" }),
};
const script = fc.array(fc.constantFrom(...Object.keys(deeds), "work and advance"), {
  maxLength: 6,
});

test("copies of a ledger that went on apart merge to the same state in any order, and lose no event", () => {
  const step = fc.constantFrom("prd", "implement", "qa");
  fc.assert(
    fc.property(step, fc.tuple(script, script, script), fc.gen(), (from, scripts, random) => {
      const shared = at(from);
      const [a = [], b = [], c = []] = scripts.map((names, index) => {
        const copy = shared.fork(`clone${index}`);
        for (const name of names) deeds[name]!(copy);
        return JSON.parse(JSON.stringify(copy.ledger)).map((event: unknown) =>
          v.parse(LedgerEvent, event),
        );
      });
      const merged = mergeLedgers(a, b, c);
      const all = [...a, ...b, ...c];
      expect(merged).toHaveLength(all.length - 2 * shared.ledger.length);
      expect(mergeLedgers(mergeLedgers(c, b), mergeLedgers(a, c))).toEqual(merged);
      expect(stateOf(random(fc.shuffledSubarray, all, { minLength: all.length }))).toEqual(
        stateOf(merged),
      );
    }),
    { numRuns: 60 },
  );
});

test("two copies that each began the first repair have used one cycle", () => {
  const shared = at("qa");
  const copies = ["b", "c"].map((writer) => shared.fork(writer));
  for (const copy of copies) deeds.return!(copy);
  expect(stateOf(copies.flatMap(({ ledger }) => ledger)).cycles).toBe(1);
});

test("the rules touch no disk, clock, process or chance", () => {
  const source = readdirSync(join(import.meta.dirname, "../src"), {
    recursive: true,
    withFileTypes: true,
  })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
  expect(source.join().match(/"node:|process\.|Date\.now|new Date\(\)|Math\.random/g)).toBeNull();
  expect(Object.keys(manifest.dependencies)).toEqual(["@peaks/text", "valibot"]);
});
