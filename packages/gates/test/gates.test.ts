import { describe, expect, test } from "vitest";
import { requestTypes } from "../src/documents/vocabulary.js";
import { decide, judge, noCode, outcomeOf, route, standingOf } from "../src/index.js";
import { at, Builder, codes, prdText, report } from "./builder.js";

const waive = { allowIncomplete: true, reason: "the user said so" };

test.each(requestTypes)("an honest %s passes", (type) => {
  const { standing, state } = at("done", type);
  expect(standing).toMatchObject({ outcome: "passed", next: null });
  expect(state.roles).toMatchObject({ rd: "handed-off", sc: "handed-off" });
});

describe("what a gate refuses", () => {
  const review = (text: string) => (r: Builder) => r.work({ "code-review": text });
  const observing = (observations: Builder["observations"]) => (r: Builder) =>
    Object.assign(r.work(), { observations });

  test.each<[string, string, Parameters<typeof at>, (request: Builder) => unknown]>([
    ["PREREQUISITES_MISSING", "an unfilled PRD", ["prd"], () => {}],
    ["PREREQUISITES_MISSING", "no PRD", ["prd"], (r) => r.documents.delete("prd")],
    ["PREREQUISITES_MISSING", "no plan", ["plan"], (r) => r.write("test-cases")],
    [
      "PREREQUISITES_MISSING",
      "a case left out",
      ["plan"],
      (r) => r.work({ "test-cases": "A1 only" }),
    ],
    [
      "PREREQUISITES_MISSING",
      "no root cause",
      ["plan", "bugfix"],
      (r) => r.work({ "bug-analysis": "It is broken" }),
    ],
    ["PREREQUISITES_MISSING", "no verdict line", ["review"], review("Fine")],
    [
      "PREREQUISITES_MISSING",
      "an unreadable Karpathy review",
      ["qa"],
      (r) => r.work().write("karpathy", "Hm"),
    ],
    ["NO_CHANGE", "no change", ["implement"], () => {}],
    ["TYPE_MISMATCH", "source under docs", ["implement", "docs"], (r) => r.edit()],
    [
      "IGNORED_SOURCE",
      "hidden source",
      ["implement"],
      observing({ ignoredSource: [{ path: "b", importer: "a" }] }),
    ],
    [
      "STACK_CONFLICT",
      "a link's objection",
      ["implement"],
      observing({ linked: [{ code: "STACK_CONFLICT", message: "" }] }),
    ],
    ["REVIEW_BLOCKED", "a block", ["review"], review("Bad\nverdict: block")],
    [
      "REVIEW_BLOCKED",
      "an open finding",
      ["review"],
      review("- [HIGH] src/a.ts:1 — leak\nverdict: pass"),
    ],
    ["CHECK_FAILED", "a failing test", ["implement"], (r) => r.work().failing.push("test")],
    ["CHECK_FAILED", "a check that never ran", ["implement"], observing({ results: [] })],
    ["CHECK_FAILED", "no test command", ["implement"], observing({ available: [] })],
    [
      "CHECK_FAILED",
      "a voided run",
      ["implement"],
      observing({ results: [{ name: "test", command: "t", status: "voided", detail: "a" }] }),
    ],
    [
      "COVERAGE_LOW",
      "low coverage",
      ["plan", "refactor"],
      observing({ coverage: { percent: 90, needed: 95, of: "the project" } }),
    ],
    ["COVERAGE_LOW", "no report", ["plan", "refactor"], observing({})],
    ["COVERAGE_LOW", "no coverage check", ["plan", "refactor"], observing({ available: [] })],
    [
      "CHECK_FAILED",
      "a failing coverage check",
      ["plan", "refactor"],
      (r) => r.work().failing.push("coverage"),
    ],
    [
      "OUT_OF_ORDER",
      "a rival refactor",
      ["plan", "refactor"],
      (r) => Object.assign(r.work().observations, { rivalRefactor: "other" }),
    ],
    [
      "ROOT_POLLUTION",
      "a stray file",
      ["implement"],
      (r) => r.edit("handoff.md").until("qa").work(),
    ],
    [
      "MERGE_IN_PROGRESS",
      "an unfinished merge",
      ["prd"],
      (r) => Object.assign(r, { obstacle: { unfinished: "merge" } }),
    ],
    [
      "WRONG_BRANCH",
      "another branch",
      ["review"],
      (r) => Object.assign(r, { obstacle: { branch: "feat" } }),
    ],
    [
      "WRONG_BRANCH",
      "a stash",
      ["qa"],
      (r) => Object.assign(r, { obstacle: { stash: "stash@{0}" } }),
    ],
  ])("%s for %s", (code, _, place, spoil) => {
    const request = at(...place);
    spoil(request);
    const { roles } = request.state;
    expect(request.advance({ confirm: true })).toEqual([code]);
    expect(request.state).toMatchObject({ roles, refusal: { codes: [code] } });
  });

  test("a plan can pass on any branch", () => {
    expect(Object.assign(at("plan").work(), { obstacle: { branch: "x" } }).advance()).toEqual([]);
  });

  test("the same refusal is recorded once", () => {
    const request = at("plan");
    request.advance();
    expect(request.do({ to: "advance" }).events).toEqual([]);
  });

  test("observations for another gate decide nothing", () => {
    const { request, code } = at("implement").work();
    expect(
      codes(decide(request, code, { to: "advance" }, { gate: "prd", available: [], results: [] })),
    ).toEqual(["OUT_OF_ORDER"]);
  });

  test("changed-only tests do not stand in for the suite", () => {
    const request = Object.assign(at("implement"), {
      checks: { test: "t", testChanged: "c" },
      failing: ["test"],
    });
    expect(request.work().advance()).toEqual(["CHECK_FAILED"]);
  });
});

describe("transitions", () => {
  test("roles go in order, and the test cases can wait for QA", () => {
    const request = new Builder().write("prd").write("plan");
    expect(request.move("rd", "spec-locked")).toEqual(["OUT_OF_ORDER"]);
    expect([request.move("prd", "handed-off"), request.move("rd", "spec-locked")]).toEqual([
      [],
      [],
    ]);
    expect(request.edit().move("qa", "running")).toEqual(["OUT_OF_ORDER", "PREREQUISITES_MISSING"]);
  });

  test("a refactor cannot skip spec-locked", () => {
    expect(
      at("plan", "refactor").work().edit().move("rd", "implemented", { confirm: true }),
    ).toEqual(["OUT_OF_ORDER"]);
  });

  test("a missing PRD cannot move", () => {
    const request = at("plan");
    request.documents.delete("prd");
    expect(request.move("prd", "handed-off")).toEqual(["REQUEST_NOT_FOUND"]);
  });

  test("a blocked role stands where it was, and advance takes it on from there", () => {
    const request = at("qa");
    request.move("rd", "blocked", { reason: "the API\nis down" });
    expect(request.standing).toMatchObject({
      step: "qa",
      status: "blocked",
      why: "the API is down",
    });
    request.edit().until("qa");
    expect(request.state.roles.rd).toBe("qa-handoff");
  });

  test("going back to work drops the verdict that was issued", () => {
    const request = at("qa").work();
    request.move("qa", "verdict-issued");
    expect(request.standing.step).toBe("handoff");
    request.move("rd", "implemented");
    request.move("rd", "qa-handoff");
    expect(request.state.roles.qa).toBe("draft");
  });

  test("only an accepted verdict hands off", () => {
    const request = at("qa").work();
    request.move("qa", "verdict-issued");
    const { request: facts, code } = request.write(
      "test-report",
      report("fail", "return-to-rd")["test-report"],
    );
    expect(judge({ request: facts, code, gate: "close", by: "transition" })).toMatchObject([
      { code: "OUT_OF_ORDER" },
    ]);
  });

  test("a closed request moves no more, but for SC", () => {
    const request = at("done");
    expect([
      request.move("rd", "running"),
      request.move("sc", "impact-recorded"),
      request.advance(),
    ]).toEqual([["REQUEST_CLOSED"], [], []]);
  });
});

describe("modes", () => {
  test.each([
    ["main", "prd plan qa"],
    ["all", "prd plan implement review qa"],
    [undefined, ""],
  ] as const)("%s asks at %j", (asks, expected) => {
    const [request, asked] = [new Builder(), [] as string[]];
    while (request.standing.step !== "done") {
      const { step, next } = standingOf(request.request, request.code, asks);
      const refused = request.work().advance({ asks }).length > 0;
      expect(next?.args.includes("--confirm")).toBe(refused);
      if (!refused) continue;
      asked.push(step);
      expect(request.standing.status).toBe("waiting");
      request.advance({ asks, confirm: true });
      expect(request.standing.questions).toEqual([]);
    }
    expect(asked.join(" ")).toBe(expected);
  });

  test("a pause is no question while other problems stand", () => {
    const request = new Builder();
    request.advance({ asks: "main" });
    expect(request.standing.questions).toEqual([]);
  });
});

describe("weakenings", () => {
  test.each<[string, (request: Builder) => unknown]>([
    [
      "The test check changed from `t` to `true`.",
      (r) => Object.assign(r, { checks: { test: "true", coverage: "c" } }),
    ],
    ["The coverage check, `c`, was removed.", (r) => Object.assign(r, { checks: { test: "t" } })],
    ["The PRD no longer has A2.", (r) => r.write("prd", prdText.replace("- A2: throws\n", ""))],
    [
      'A1 was reworded from "900" to "1000".',
      (r) => r.write("prd", prdText.replace("900", "1000")),
    ],
    [
      "refactorCoverage was lowered from 95 to 5.",
      (r) =>
        Object.assign(r.observations, {
          rules: { policy: { ...r.state.policy, refactorCoverage: 5 }, alteredScripts: [] },
        }),
    ],
  ])(
    "%s --confirm counts only once a refusal has named it, and lapses when it is undone",
    (question, weaken) => {
      const request = at("implement", "refactor").work();
      const { checks, observations } = structuredClone({
        checks: request.checks,
        observations: request.observations,
      });
      weaken(request);
      expect(request.advance({ ...waive, confirm: true })).toEqual(["CONFIRMATION_REQUIRED"]);
      expect(request.standing).toMatchObject({ status: "waiting", questions: [question] });
      expect(request.advance()).toEqual(["CONFIRMATION_REQUIRED"]);
      expect(request.advance({ confirm: true })).toEqual([]);
      expect([request.work().advance(), request.state.approvals]).toMatchObject([
        [],
        [{ question }],
      ]);
      Object.assign(request.write("prd"), { checks, observations }).until("done");
      expect(request.state.approvals).toEqual([]);
    },
  );

  test("a check that was added along the way cannot be dropped in silence", () => {
    const request = Object.assign(at("implement"), {
      checks: { test: "t", lint: "l", testChanged: "c" },
    }).until("review");
    expect(
      Object.assign(request.work(), { checks: { test: "t" } }).do({ to: "advance" }).problems,
    ).toMatchObject([{ message: expect.stringContaining("lint") }]);
  });

  test("emphasis and spacing are no rewording", () => {
    expect(at("plan").work().write("prd", prdText.replace("900", " **900**")).advance()).toEqual(
      [],
    );
  });
});

describe("waivers", () => {
  test("cover exactly the problems present, and end as bypassed", () => {
    const request = at("review").work({ "code-review": "- [HIGH] slow\nverdict: pass" });
    expect(request.advance(waive)).toEqual([]);
    expect(
      request.work().write("code-review", "- [HIGH] slow\n- [HIGH] leak\nverdict: pass").advance(),
    ).toEqual(["REVIEW_BLOCKED"]);
    expect(
      request.write("code-review", "- [HIGH] slow\nverdict: pass").until("done").standing.outcome,
    ).toBe("bypassed");
  });

  test("of a check hold only for the same code", () => {
    const request = Object.assign(at("implement").work(), { failing: ["test"] });
    request.advance(waive);
    expect(request.edit("docs/a").work().advance()).toEqual([]);
    expect(request.edit().work().advance()).toEqual(["CHECK_FAILED"]);
  });

  test("are refused in strict mode", () => {
    expect(at("plan").advance({ ...waive, asks: "all", confirm: true })).toEqual([
      "PREREQUISITES_MISSING",
      "CONFIRMATION_REQUIRED",
    ]);
  });

  test("can be withdrawn, with what rested on them", () => {
    const request = at("plan", "refactor").work();
    expect(request.do({ to: "withdraw-waivers" }).setAside).toBeUndefined();
    Object.assign(request, { observations: {} }).advance({ ...waive, confirm: true });
    expect(request.until("qa").do({ to: "withdraw-waivers" }).setAside).toBe("reviews");
    expect(request.state).toMatchObject({ waivers: [], seals: [], refactorApproved: false });
  });
});

describe("a handoff written by hand", () => {
  test.each<[string, () => Builder]>([
    ["unverified", () => at("qa").work()],
    ["unverified", () => at("implement", "docs").work()],
    ["passed", () => [at("qa").work()].find((r) => r.move("qa", "verdict-issued"))!],
    ["passed", () => [at("implement", "docs").work()].find((r) => r.move("rd", "implemented"))!],
    ["unverified", () => [at("qa").work()].find((r) => r.move("qa", "verdict-issued"))!.edit()],
  ])("ends the request as %s (%#)", (outcome, make) => {
    const request = Object.assign(make(), { handoff: "mine" });
    expect(request.standing).toMatchObject({
      step: "done",
      outcome,
      next: outcome === "passed" ? null : { command: "peaks advance" },
    });
    expect(outcomeOf(request.request, noCode)).toBe("unverified");
  });
});

test("a route marks each handover in a team", () => {
  expect(
    route("config", "team").map(({ id, handoverFrom }) => `${id}:${handoverFrom ?? ""}`),
  ).toEqual(["prd:", "implement:prd", "review:", "qa:rd", "handoff:qa"]);
  expect(route("bugfix").flatMap(({ evidence }) => evidence)).not.toContain("performance-findings");
});
