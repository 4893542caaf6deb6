import { expect, test } from "vitest";
import { isDelicate, type Size } from "../src/small.js";
import { at, Builder, prdText, report } from "./builder.js";

function small(size: Partial<Size> = {}): Builder {
  const request = new Builder("bugfix", { small: true });
  request.observations.size = { lines: 80, limit: 80, dependencies: [], ...size };
  return request;
}

test("a small request passes with a PRD and one review", () => {
  const request = small().until("done");
  expect([request.standing.outcome, [...request.documents.keys()]]).toEqual([
    "passed",
    ["prd", "code-review"],
  ]);
});

test.each<[string, Partial<Size>, string?]>([
  ["81 lines", { lines: 81 }],
  ["smallLines is 0", { lines: 0, limit: 0 }],
  ["a dependency", { dependencies: ["go.mod"] }],
  ["sign-in", {}, "src/LoginForm.tsx"],
])("it grows for %s, with no question, and can be finished", (why, size, path) => {
  const request = small(size).until("implement").edit(path);
  expect([request.advance(), request.standing.step, request.state.grewAs]).toEqual([
    [],
    "plan",
    expect.stringContaining(why),
  ]);
  expect(request.until("done").documents.has("test-report")).toBe(true);
});

test("it grows at the review too, and in strict mode", () => {
  const late = small().until("review").edit("db/migrations/1").work();
  const strict = small().until("implement").work();
  late.advance();
  expect(strict.move("rd", "implemented", { asks: "all", confirm: true })).toEqual([
    "PREREQUISITES_MISSING",
  ]);
  expect([late.standing.step, strict.standing.step]).toEqual(["plan", "plan"]);
});

test("its review answers for a manual item", () => {
  const request = small().write("prd", prdText.replace("throws", "throws (manual)"));
  request.advance();
  request.advance({ confirm: true });
  expect(request.until("review").work().advance()).toEqual(["PREREQUISITES_MISSING"]);
  request.write("code-review", "- A2: fail\nverdict: pass").advance();
  expect(request.standing).toMatchObject({ step: "implement", repairCycle: 1 });
  request.until("review").write("code-review", "- A2: pass\nverdict: pass").advance();
  expect(request.standing.outcome).toBe("passed");
});

test.each([
  [
    true,
    "src/auth/index.ts OAuthClient.java sign-in.vue lib/payments.rb utils/encrypt.go db/migrate/1.rb",
  ],
  [false, "src/author.js catalog/index.ts payload.ts design/input.css"],
])("delicate is %s of %s", (expected, paths) => {
  expect(paths.split(" ").filter((path) => isDelicate(path) !== expected)).toEqual([]);
});

test.each([
  { "security-findings": "- [CRITICAL] a.js:1 — leak\nverdict: pass" },
  { "security-findings": "- CRITICAL: I saw none at all\nverdict: pass" },
  report("pass, not tested", "pass"),
])("%j is unclear, which costs no cycle and closes nothing", (texts) => {
  const request = at("qa").work(texts);
  expect(request.advance()).toEqual(["UNCLEAR_EVIDENCE"]);
  expect(request.standing).toMatchObject({ step: "qa", repairCycle: undefined });
});

test("a CRITICAL finding under return-to-rd is a repair cycle", () => {
  const request = at("qa").work({
    "security-findings": "- [CRITICAL] a.js:1 — leak\nverdict: return-to-rd",
  });
  request.advance();
  expect(request.standing).toMatchObject({ step: "implement", repairCycle: 1 });
});

test("a review has to name a changed file", () => {
  const request = at("review").work();
  request.documents.set("code-review", { text: "ok\nverdict: pass", at: request.tick() });
  expect(request.advance()).toEqual(["PREREQUISITES_MISSING"]);
});
