import { expect, test } from "vitest";
import { outdating } from "../src/index.js";
import { at, Builder, prdText, report } from "./builder.js";

const outdated = ({ standing }: Builder) =>
  standing.gaps.filter(({ evidence }) => !evidence.missing).map(({ evidence }) => evidence.spec.id);
const reviews = ["code-review", "security-review", "perf-baseline"];
const qa = ["test-report", "security-findings", "performance-findings"];

const changes: [string, string[], (request: Builder) => unknown][] = [
  ["source", [...reviews, ...qa], (r) => r.edit()],
  ["config", [...reviews, ...qa], (r) => r.edit("config/a")],
  ["a lockfile", [...reviews, ...qa], (r) => r.edit("lockfile/a")],
  ["tests", ["code-review", ...qa], (r) => r.edit("test/a")],
  ["docs", [], (r) => r.edit("docs/a")],
  ["an item's wording", qa, (r) => r.write("prd", prdText.replace("900", "1000"))],
  ["the goals", [], (r) => r.write("prd", prdText.replace("Less", "More"))],
  ["nothing but a file's time", [], (r) => r.edit("src/a", r.files.get("src/a")!.text)],
];

test.each(changes)(
  "a change to %s outdates %j, whether or not peaks had seen them",
  (_, expected, change) => {
    for (const seen of [true, false]) {
      const request = at("qa").work();
      if (seen) request.do({ to: "look" });
      change(request);
      expect(outdated(request)).toEqual(expected);
      request.do({ to: "look" });
      expect(outdated(request)).toEqual(expected);
    }
  },
);

test("a review written after one edit and before another is current again once that is undone", () => {
  const request = at("review").edit().work().edit("src/b");
  expect(request.advance()).toEqual(["EVIDENCE_STALE"]);
  request.files.delete("src/b");
  expect(request.advance()).toEqual([]);
});

test.each([
  ["a tie", { modifiedAt: 5000.5, touchedAt: 9000 }, false],
  ["an earlier edit, touched later", { modifiedAt: 4000, touchedAt: 9000 }, false],
  ["a time set back", { modifiedAt: 1, touchedAt: 9000 }, true],
  ["a later change of mode", { touchedAt: 9000 }, true],
])("%s outdates a new document: %j, %s", (_, times, expected) => {
  const { request, code } = at("review").work();
  const since = {
    [request.state.observed!.change]: [
      { path: "a", class: "source" as const, status: "modified" as const, ...times },
    ],
  };
  const review = {
    ...request.evidence.find(({ spec }) => spec.id === "code-review")!,
    writtenAt: 5000,
  };
  expect(outdating(review, request, { ...code, since }).files.length > 0).toBe(expected);
});

test.each([
  ["punctuation", (text: string) => `${text.replace(".", "!")}\n\n<!-- fine -->`, true],
  ["a word", (text: string) => `Still fine. ${text}`, false],
])("rewriting %s leaves it outdated: %#", (_, rewrite, expected) => {
  const request = at("qa").edit();
  request.write("code-review", rewrite(request.documents.get("code-review")!.text));
  expect(outdated(request).includes("code-review")).toBe(expected);
});

test("reviews that were redone have to pass their gate again", () => {
  const request = at("qa").edit();
  expect(request.standing).toMatchObject({
    step: "review",
    status: "outdated",
    why: "Code review predates changes to src/a.",
  });
  expect(request.work().standing).toMatchObject({ step: "review", status: "active" });
});

test("--reaffirm renews only what its gate reads", () => {
  const request = at("qa").work().edit();
  expect(request.advance({ reaffirm: "a comment" })).toEqual([]);
  expect(outdated(request)).toEqual(qa);
});

test("moving the base renews nothing", () => {
  const request = at("qa").edit("src/b");
  request.do({ to: "rebase", base: null, commit: "abc", reason: "hide it" });
  request.files.delete("src/b");
  expect(outdated(request)).toEqual(reviews);
});

test("QA can return the work with a new test, once for each report", () => {
  const request = at("qa").work(report("fail", "return-to-rd")).edit("test/a");
  expect([request.advance(), request.state.cycles]).toEqual([[], 1]);
  request.edit("test/a").until("qa");
  expect(request.advance()).toEqual(["EVIDENCE_STALE"]);
});

test("a request that peaks did not begin is believed until it has been observed", () => {
  const request = new Builder("config", { believed: true })
    .write("prd")
    .write("security-review")
    .edit("config/a");
  request.add(
    { type: "moved", role: "prd", state: "handed-off" },
    { type: "moved", role: "rd", state: "qa-handoff" },
  );
  expect(request.standing.step).toBe("qa");
  request.do({ to: "look" });
  expect(request.edit("config/a").standing.step).toBe("review");
  // Its reviews, once redone, pass their own gate before QA is asked for.
  expect(request.work().standing.step).toBe("review");
  expect(request.advance()).toEqual([]);
  expect(request.standing.step).toBe("qa");
});

test("nothing is recorded of a tree that does not hold the work, and a closed request never goes stale", () => {
  expect(
    Object.assign(at("qa").edit(), { obstacle: { branch: "x" } }).do({ to: "look" }).events,
  ).toEqual([]);
  const closed = Object.assign(at("done").edit(), { handoff: undefined });
  expect(closed.standing).toMatchObject({ step: "handoff", gaps: [] });
});
