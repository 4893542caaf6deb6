import { describe, expect, test } from "vitest";
import { hasBegun, historyOf, isStopped, latestRuns, repairStatus } from "../src/index.js";
import { at, type Builder, codes, policy, report } from "./builder.js";

const returned = (request: Builder = at("qa")) => request.work(report("fail", "return-to-rd"));
const warned = (request: Builder) =>
  request.work({ "security-findings": `Verbose ${request.clock}\nverdict: warn` });
const reopen = { to: "reopen", reason: "again", confirm: true, granted: 1 } as const;

describe("verdicts", () => {
  test("a return starts a numbered cycle, which needs a change or a reason", () => {
    const request = returned();
    request.advance();
    expect(request.standing).toMatchObject({
      step: "implement",
      status: "repairing",
      repairCycle: 1,
      why: expect.stringContaining("A2: fail"),
    });
    expect(request.advance()).toEqual(["NO_CHANGE"]);
    expect(request.advance({ reaffirm: "QA was wrong" })).toEqual([]);
  });

  test("there is no fourth cycle until the user reopens, whatever the config says since", () => {
    const request = Object.assign(at("qa"), { maxRepairCycles: 9 });
    for (const _ of [1, 2, 3]) returned(request.until("qa")).advance();
    returned(request.until("qa")).move("qa", "verdict-issued");
    expect([request.standing.status, request.move("rd", "spec-locked")]).toEqual([
      "blocked",
      ["REPAIR_CAP_REACHED"],
    ]);
    request.advance();
    expect([request.standing.outcome, isStopped(request.request)]).toEqual(["blocked", true]);
    expect(codes(request.do({ ...reopen, confirm: false }))).toEqual(["CONFIRMATION_REQUIRED"]);
    request.do(reopen);
    request.advance();
    expect(request.until("done").standing).toMatchObject({ outcome: "passed", repairCycle: 4 });
  });

  test("an issued return stands against a new report, and only a cycle lifts it", () => {
    const request = returned();
    request.move("qa", "verdict-issued");
    expect([
      request.move("qa", "verdict-issued"),
      request.move("qa", "blocked"),
      request.move("qa", "verdict-issued"),
    ]).toEqual([[], [], []]);
    expect(request.write("test-report").move("qa", "verdict-issued")).toEqual(["OUT_OF_ORDER"]);
    expect([
      request.advance({ asks: "all" }),
      request.move("rd", "spec-locked", { asks: "all" }),
    ]).toEqual([["CONFIRMATION_REQUIRED"], ["CONFIRMATION_REQUIRED"]]);
    request.move("rd", "spec-locked", { reason: "QA cycle 7" });
    expect(historyOf(request.ledger).at(-2)?.text).toMatch(
      /^rd spec-locked: QA return-to-rd cycle 1: .*QA cycle 7$/,
    );
  });

  test("more work after a pass costs a cycle", () => {
    const request = at("qa").work();
    request.move("qa", "verdict-issued");
    request.move("rd", "spec-locked");
    expect(historyOf(request.ledger).at(-2)?.text).toContain("more work after the verdict");
  });

  test("a warn gets one cycle, and a later one is accepted", () => {
    const request = at("qa");
    warned(request).advance();
    warned(request.until("qa")).advance();
    expect(request.standing).toMatchObject({ outcome: "passed", repairCycle: 1 });
  });

  test.each([true, false])("a block closes with no cycle, by advance alone: %s", (direct) => {
    const request = at("qa").work(report("blocked", "blocked"));
    if (!direct) {
      request.move("qa", "verdict-issued");
      expect([request.move("rd", "spec-locked"), request.move("sc", "handed-off")]).toEqual([
        ["OUT_OF_ORDER"],
        [],
      ]);
      expect(Object.assign(request.fork("b"), { obstacle: { branch: "x" } }).advance()).toEqual([
        "WRONG_BRANCH",
      ]);
    }
    request.advance();
    expect(request.standing).toMatchObject({
      outcome: "blocked",
      why: expect.stringContaining("A2"),
      repairCycle: undefined,
    });
    request.do(reopen);
    expect(request.standing).toMatchObject({ step: "implement", due: "repair" });
  });
});

describe("amendments", () => {
  test("an abandoned request is amended only once it is taken up, where it stood", () => {
    const request = at("review");
    request.do({ to: "abandon", reason: "later" });
    expect([request.standing.status, String(request.standing.next)]).toEqual([
      "abandoned",
      "peaks resume --accept --rid r",
    ]);
    for (const intent of [
      { to: "advance" },
      { to: "retype", type: "bugfix", reason: "" },
      reopen,
    ] as const)
      expect(codes(request.do(intent))).toEqual(["REQUEST_ABANDONED"]);
    request.do({ to: "revive" });
    expect(request.standing).toMatchObject({ step: "review", status: "active" });
  });

  test("a closed request cannot be abandoned, and an open one cannot be reopened", () => {
    expect(codes(at("done").do({ to: "abandon", reason: "" }))).toEqual(["REQUEST_CLOSED"]);
    expect(codes(at("qa").do(reopen))).toEqual(["OUT_OF_ORDER"]);
  });

  test("reopening grants a cycle although the limit was lowered past those used", () => {
    const request = returned();
    request.advance();
    Object.assign(request, { maxRepairCycles: 0 }).do(reopen);
    expect(repairStatus(request.request).remaining).toBe(1);
  });

  test("a docs request that becomes a feature goes back to its PRD", () => {
    const request = at("done", "docs");
    request.do(reopen);
    request.do({ to: "retype", type: "feature", reason: "it is code" });
    expect([request.standing.step, request.state.reached]).toEqual(["prd", "none"]);
  });

  test("a lighter type cannot drop a review that objects", () => {
    const request = at("review").work({ "perf-baseline": "Slow\nverdict: block" });
    expect(request.standing.status).toBe("blocked");
    expect(codes(request.do({ to: "retype", type: "bugfix", reason: "" }))).toEqual([
      "REVIEW_BLOCKED",
    ]);
  });

  test("implementation begins once, and keeps the mode that it was handed over with", () => {
    const request = at("implement");
    request.do({ to: "hand-over", mode: "swarm" });
    request.do({ to: "hand-over", mode: null });
    expect(hasBegun(request.state)).toBe(false);
    for (const base of ["first", "second"])
      request.do({ to: "begin-implementation", base, policy });
    expect(request.state).toMatchObject({
      base: { value: "first" },
      work: { started: true, mode: "swarm" },
    });
  });

  test("adding a role moves none that is there", () => {
    const request = at("review");
    for (const role of ["rd", "ui"] as const) request.do({ to: "add-role", role });
    expect(request.state.roles).toMatchObject({ rd: "implemented", ui: "draft" });
  });
});

test("a failed check shows until it passes, and the history has it", () => {
  const request = Object.assign(at("implement").work(), { failing: ["test"] });
  request.advance();
  expect(request.standing).toMatchObject({ status: "failing", why: "test failed in 0 s (test)" });
  Object.assign(request, { failing: [] }).advance({ reaffirm: "flaky" });
  expect([request.standing.status, latestRuns(request.state)]).toMatchObject([
    "active",
    [{ status: "passed" }],
  ]);
  expect(
    historyOf(request.ledger)
      .map(({ kind }) => kind)
      .slice(-5),
  ).toEqual(["check", "refusal", "check", "note", "transition"]);
});
