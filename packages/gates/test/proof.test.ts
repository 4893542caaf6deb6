import { parseLines } from "@peaks/text";
import { describe, expect, test } from "vitest";
import { testNames } from "../src/documents/test-names.js";
import type { RequestType } from "../src/documents/vocabulary.js";
import { acceptanceOf, type Proof, verdictOf } from "../src/index.js";
import { lossesAreApproved } from "../src/weakenings.js";
import { at, type Builder, prdText, proofOf } from "./builder.js";

const [tenth, range, adds] = ["tenth", "range", "adds"].map((name) => ({ file: "a.js", name }));
const named = (status: Proof["named"][string]["status"]) => ({
  tenth: { status: "proving" as const, tests: [tenth] },
  range: { status, tests: status === "missing" ? [] : [range] },
});
const honest = { proving: [tenth], named: named("passed") };
const waive = { allowIncomplete: true, reason: "the user said so" };
const manual = prdText.replace("throws", "throws (manual)");

/** A request with its code written, whose tests compare like this. */
function implemented(proof: Builder["proof"], type?: RequestType): Builder {
  const request = at("implement", type).write("test-cases", "- A1: `tenth`\n- A2: `range`, `a.js`");
  return Object.assign(request.edit(), { proof });
}
const statuses = ({ request, proof = {} }: Builder) =>
  acceptanceOf(request, proofOf(proof)).map(({ status }) => status);

describe("implemented", () => {
  const suite = { name: "test", command: "t" };

  test.each<[string, Builder["proof"], string[]]>([
    ["a proving test", honest, []],
    [
      "tests that were red, flaky or are removed",
      { ...honest, alreadyFailing: [adds], flaky: [adds], removed: [adds] },
      [],
    ],
    ["a rewritten test", { ...honest, rewritten: [adds] }, []],
    ["no proving test", { named: honest.named }, ["NO_PROOF"]],
    ["no tests named either", {}, ["NO_PROOF", "UNPROVEN_ITEM"]],
    ["a broken test", { ...honest, broken: [adds] }, ["CHECK_FAILED"]],
    ["a new flaky test", { ...honest, flaky: [{ ...adds, isNew: true }] }, ["CHECK_FAILED"]],
    [
      "a lost test, first",
      { lost: [adds], named: honest.named },
      ["CONFIRMATION_REQUIRED", "NO_PROOF"],
    ],
    ["a suite that ran nothing", { results: [{ ...suite, status: "no-tests" }] }, ["NO_TESTS_RAN"]],
    ["a timeout", { results: [{ ...suite, status: "timed-out" }] }, ["CHECK_FAILED"]],
    [
      "a suite that fails as the base does",
      { ...honest, results: [{ ...suite, status: "failed", excused: true }] },
      [],
    ],
  ])("with %s", (_, proof, codes) => {
    expect(implemented(proof).advance()).toEqual(codes);
  });

  test.each(["missing", "twins", "skipped", "failed"] as const)(
    "an item whose test is %s is refused, with the tests on offer",
    (status) => {
      const { problems } = implemented({ ...honest, named: named(status) }).do({ to: "advance" });
      expect(problems).toMatchObject([
        {
          code: "UNPROVEN_ITEM",
          message: expect.stringMatching(/^A2 names `range`.*`a.js > tenth`/),
        },
      ]);
    },
  );

  test("tests and docs alone are no feature", () => {
    const request = implemented(honest);
    request.files.clear();
    expect(request.edit("test/a").advance()).toContain("NO_PROOF");
  });

  test("a refactor needs no proving test, but the user's word for a rewritten one", () => {
    expect(implemented({ named: honest.named }, "refactor").advance()).toEqual([]);
    const request = implemented({ ...honest, rewritten: [adds] }, "refactor");
    expect([request.advance(), request.advance({ confirm: true })]).toEqual([
      ["CONFIRMATION_REQUIRED"],
      [],
    ]);
  });

  test("a confirmation covers the lost tests that were named, however many, and no others", () => {
    const lost = Array.from({ length: 12 }, (_, at) => ({
      ...adds,
      name: `t${at}`,
      message: "gone",
    }));
    const request = implemented({ ...honest, lost });
    expect(request.advance({ confirm: true })).toEqual(["CONFIRMATION_REQUIRED"]);
    expect(request.advance({ confirm: true })).toEqual([]);
    expect(lossesAreApproved(request.request, proofOf({ lost }))).toBe(true);
    request.proof = { ...honest, lost: [...lost, { ...adds, message: "skipped" }] };
    expect(request.work().advance({ confirm: true })).toEqual(["CONFIRMATION_REQUIRED"]);
  });

  test("a waiver covers the tests that it names, and no others", () => {
    const request = implemented({ ...honest, broken: [adds] });
    expect(request.advance(waive)).toEqual([]);
    expect(request.state.waivers).toMatchObject([{ tests: ["a.js > adds"] }]);
    request.proof = { ...honest, broken: [adds, range] };
    expect(request.work().do({ to: "advance" }).problems).toMatchObject([
      { tests: ["a.js > range"] },
    ]);
  });
});

describe("an acceptance item", () => {
  test("is proven by a proving test, and tested by any other", () => {
    expect(statuses(implemented(honest))).toEqual(["proven", "tested"]);
  });

  test("has the proving tests if it is the only one", () => {
    const request = implemented({ proving: [adds] }).write(
      "prd",
      prdText.replace("- A2: throws\n", ""),
    );
    expect(acceptanceOf(request.request, proofOf({ proving: [adds] }))).toEqual([
      { id: "A1", status: "proven", tests: [adds] },
    ]);
  });

  test("is claimed under a runner that gives only an exit status", () => {
    const results = [{ name: "test", command: "t", status: "passed" as const }];
    expect(statuses(implemented({ results, proving: [{ file: "", name: "t" }] }))).toEqual([
      "claimed",
      "claimed",
    ]);
  });

  test("is claimed if it is manual, which needs the user's word", () => {
    const request = at("prd").write("prd", manual);
    expect([request.advance(), request.advance({ confirm: true })]).toEqual([
      ["CONFIRMATION_REQUIRED"],
      [],
    ]);
    expect(statuses(request)).toEqual(["unproven", "claimed"]);
  });

  test("needs no test if all are manual", () => {
    const request = implemented({}).write("prd", manual.replace("900", "900 (Manual)"));
    expect([request.advance(), request.advance({ confirm: true })]).toEqual([
      ["CONFIRMATION_REQUIRED"],
      [],
    ]);
  });
});

test.each<[Builder["proof"], RequestType, string]>([
  [honest, "feature", "proven"],
  [{}, "bugfix", "unproven"],
  [{}, "chore", "proven"],
  [{ ...honest, lost: [adds] }, "chore", "failing"],
  [{ ...honest, broken: [adds] }, "feature", "failing"],
  [{ ...honest, flaky: [{ ...adds, isNew: true }] }, "feature", "failing"],
])("the verdict of %j for a %s is %s", (proof = {}, type, verdict) => {
  expect(verdictOf(proofOf(proof), type, [{ path: "a", class: "source", status: "added" }])).toBe(
    verdict,
  );
});

test.each([
  "- A1: `a` and `b`",
  "| A1 | `a`, `b` |",
  "### A1: Ten percent\n\n- `a`\n- `b`\n\n## Notes\n`c`",
  "* **A1**: rounds\n  - `a`\n  - ``b``\n* `c`",
])("the test cases name tests as in %j", (text) => {
  expect([...testNames(parseLines(text))]).toEqual([["A1", ["a", "b"]]]);
});
