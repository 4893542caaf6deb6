import { expect, test } from "vitest";
import { classify, type ResumeFacts } from "../src/index.js";

const answer = (facts: Partial<ResumeFacts>) => {
  const { kind, gate, point, state } = classify({ type: "feature", states: {}, ...facts });
  return [kind, gate, point ?? state].filter(Boolean).join(" ");
};

test.each<[string, Partial<ResumeFacts>]>([
  ["complete E", { handoff: true, damaged: true, states: { rd: "running" } }],
  ["damaged", { damaged: true, states: { rd: "running" } }],
  ["in-flight spec-locked", { states: { rd: "spec-locked", qa: "verdict-issued" } }],
  ["in-flight running", { states: { rd: "running" } }],
  ["in-flight implemented", { states: { rd: "implemented", qa: "running" } }],
  ["in-flight blocked", { states: { rd: "blocked" } }],
  ["in-flight running", { states: { rd: "qa-handoff", qa: "running" } }],
  ["in-flight blocked", { states: { rd: "qa-handoff", qa: "blocked" } }],
  ["resume D txt-handoff", { states: { qa: "verdict-issued" } }],
  ["resume D rd-repair", { states: { qa: "verdict-issued" }, repair: true }],
  [
    "resume D qa-execution",
    { states: { qa: "verdict-issued" }, repair: true, gaps: ["test-report"] },
  ],
  ["resume C qa-validation", { states: { rd: "qa-handoff" }, gaps: ["test-report"] }],
  ["resume C qa-validation", { states: { rd: "handed-off" } }],
  ["resume C txt-handoff", { states: { rd: "qa-handoff" }, type: "docs" }],
  ["resume C txt-handoff", { states: { rd: "qa-handoff" }, type: "chore" }],
  [
    "resume C rd-review-fanout",
    { states: { rd: "qa-handoff" }, gaps: ["test-cases", "perf-baseline", "security-review"] },
  ],
  ["resume B rd-planning", { states: { prd: "handed-off" }, gaps: ["test-cases", "plan"] }],
  [
    "resume B qa-test-cases",
    { states: { prd: "handed-off", rd: "draft" }, gaps: ["code-review", "test-cases"] },
  ],
  ["resume B rd-implementation", { states: { prd: "handed-off" }, gaps: ["code-review"] }],
  ["in-flight draft", { states: { prd: "draft" } }],
  ["in-flight confirmed-by-user", { states: { prd: "confirmed-by-user" } }],
  ["in-flight direction-locked", { states: { prd: "draft", ui: "direction-locked" } }],
])("%s: %j", (expected, facts) => expect(answer(facts)).toBe(expected));

test.each([
  ["plan", "rd-planning"],
  ["bug-analysis", "rd-planning"],
  ["code-review", "rd-review-fanout"],
  ["security-review", "rd-review-fanout"],
  ["perf-baseline", "rd-perf-baseline"],
  ["test-cases", "qa-test-cases"],
  ["test-report", "qa-execution"],
  ["security-findings", "qa-execution"],
  ["performance-findings", "qa-execution"],
] as const)("a gap in %s points to %s", (gap, point) => {
  expect(answer({ states: { qa: "verdict-issued" }, gaps: [gap] })).toBe(`resume D ${point}`);
});
