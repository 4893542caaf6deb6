import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { aggregateVerdict, type VerdictInput } from "../src/aggregate.js";
import { verdicts } from "../src/documents/review.js";
import { severities } from "../src/documents/severity.js";
import { requestTypes } from "../src/documents/vocabulary.js";
import type { Change } from "../src/facts.js";
import { typeFit } from "../src/type-fit.js";

const finding = (severity: (typeof severities)[number], hint = "h") => ({
  verdict: "pass" as const,
  violations: [{ severity, hint }],
});

describe("aggregateVerdict", () => {
  test.each<[VerdictInput, string]>([
    [{}, "pass"],
    [{ security: finding("MED"), mut: { passed: true } }, "pass"],
    [{ karpathy: { gateAction: "warn" } }, "warn"],
    [{ perf: { verdict: "warn" }, qa: { verdict: "return-to-rd" } }, "return-to-rd"],
    [{ qa: { verdict: "pass", unmet: ["A1: blocked"] } }, "return-to-rd"],
    [{ security: finding("HIGH") }, "return-to-rd"],
    [{ codeReview: finding("CRITICAL") }, "return-to-rd"],
    [{ security: finding("CRITICAL") }, "block"],
    [{ performanceFindings: finding("CRITICAL") }, "block"],
    [{ qa: { verdict: "blocked" } }, "block"],
    [{ mut: { passed: false } }, "block"],
  ])("%j is %s", (input, verdict) => expect(aggregateVerdict(input).verdict).toBe(verdict));

  test("reasons go CRITICAL, HIGH, then by distance, and one finding is listed once", () => {
    const measures = [
      { kind: "near", actual: 0.7, threshold: 0.8 },
      { kind: "far", actual: 0.1, threshold: 0.8 },
    ];
    const { reasons } = aggregateVerdict({
      security: finding("HIGH", "same"),
      perf: finding("HIGH", "other"),
      codeReview: finding("CRITICAL", "Same"),
      mut: { passed: false, violations: measures },
    });
    expect(reasons.map(({ hint, kind }) => hint ?? kind)).toEqual(["Same", "other", "far", "near"]);
    expect(reasons[0]?.sources).toEqual(["code-review", "security-audit"]);
  });

  test("one more source never improves the verdict, and only a pass has no reasons", () => {
    const violation = fc.record({
      severity: fc.constantFrom(...severities),
      hint: fc.constantFrom("a", "b"),
    });
    const report = fc.record({
      verdict: fc.constantFrom(...verdicts),
      violations: fc.array(violation, { maxLength: 2 }),
    });
    fc.assert(
      fc.property(
        fc.record({ security: report, qa: report }, { requiredKeys: [] }),
        report,
        (input, perf) => {
          const [before, after] = [aggregateVerdict(input), aggregateVerdict({ ...input, perf })];
          expect(verdicts.indexOf(after.verdict)).toBeLessThanOrEqual(
            verdicts.indexOf(before.verdict),
          );
          expect(before.reasons.length === 0).toBe(before.verdict === "pass");
        },
      ),
    );
  });
});

test.each([
  ["source docs", "feature bugfix refactor", "config docs chore"],
  ["docs", "docs", ""],
  ["config lockfile docs", "config chore", "docs"],
  ["lockfile", "chore", "docs"],
  ["test config", "bugfix refactor chore", "docs"],
  ["", requestTypes.join(" "), ""],
])("a change to %j fits %s, and is refused for %j", (classes, fitting, refused) => {
  const changes = classes
    .split(" ")
    .filter(Boolean)
    .map((name) => ({ path: name, class: name, status: "added" }) as Change);
  const where = (key: "consistent" | "tooLight") =>
    requestTypes.filter((type) => typeFit(type, changes)[key]).join(" ");
  expect([where("consistent"), where("tooLight")]).toEqual([fitting, refused]);
});
