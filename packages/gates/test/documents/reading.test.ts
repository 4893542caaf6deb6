import { parseLines } from "@peaks/text";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { evidenceDoubts, whyMissing } from "../../src/documents/evidence.js";
import { openFindings } from "../../src/documents/finding.js";
import { acceptanceItems, prdDoubts } from "../../src/documents/prd.js";
import { readResults } from "../../src/documents/results.js";
import { statedVerdict } from "../../src/documents/review.js";
import { isGrave } from "../../src/documents/severity.js";

function reading(body: string): "open" | "unclear" | "clean" {
  const lines = parseLines(`${body}\n\nverdict: pass\n`);
  if (openFindings(lines).some(({ severity }) => isGrave(severity))) return "open";
  return evidenceDoubts("review", lines, []).length > 0 ? "unclear" : "clean";
}

const leak = "api/user.py:9 the token is logged";

const reviews = {
  open: [
    "- [HIGH] None of the routes check the session",
    "- [HIGH] 0 is accepted as a price",
    "- [HIGH] the port (fixed) is exposed",
    `- [HIGH] ${leak} (not fixed)`,
    `- [LOW] naming\n  [HIGH] ${leak}`,
    `- [LOW][CRITICAL] ${leak}`,
    `2) **P1** ${leak}`,
    `- 🟠 **High** — ${leak}`,
    `- Issue 3: [P0] ${leak}`,
    `- ${leak} (severity: high)`,
    `- ${leak} — CRITICAL`,
    `#### Token in logs\n* **Priority**: P1\n* **Status**: open`,
    `Area | Severity | Note\n--- | --- | ---\napi | 🔴 Critical | ${leak}`,
    `High severity findings\n---\n\n1. ${leak}`,
    `**High**\n- ${leak}\n\n**Low**\n- a typo here`,
    `## Critical (1)\n\n### The token is logged\n\nIn api/user.py.`,
    `- HIGH:\n  - ${leak}`,
    `> 【高】${leak}`,
  ],
  unclear: [
    "There is a critical hole in the upload.",
    "One high-severity issue remains.",
    "The query must be fixed before merging.",
    "- HIGH: No limit on sign-in attempts",
    "Findings: 0 critical, 2 high, 1 low",
    "| Critical | High |\n|--|--|\n| 0 | 1 |",
    "| Severity | Count |\n|--|--|\n| High | 2 |",
    `| Severity | Issue |\n|--|--|\n| S1 | ${leak} |`,
    `- [SEVERE] ${leak}`,
    `- [GRAVE] ${leak}`,
    `Severity: 9/10\n${leak}`,
    `## Must fix\n\n- ${leak}`,
    `## High\n\nThe token is logged.`,
    `- [HIGH] ${leak} (fixed in the next release)`,
    `- [HIGH] ${leak} (fixed)\n  Round 2: it still leaks.`,
    `- [x] [HIGH] ${leak}`,
    "Security verdict: block",
    "Recommendation: request changes",
    "- ❌ Input is validated",
    "By the way, anyone with the link can download the invoices.",
    "The sum is off by a cent on refunds. That can go in a follow-up.",
    "Export hangs on an empty list, but that is not among the acceptance criteria.",
    "It needs no login, so any visitor can delete a draft.",
    "The sum is wrong on refunds, but I haven't counted it.",
    "After a restart the drafts are lost.",
    "## Minor\n\n- The signing key is committed in config.js.",
    "- **Grave:** el token queda en el registro",
    "**High: the token is logged.** *Fixed.* It is masked in every log.",
    "| Threat | Impact | Assessment |\n|--|--|--|\n| Replay | High | Mitigated by a nonce |",
    "## Issues\n\n- the total is a cent short on refunds",
  ],
  clean: [
    "No critical or high findings. The high-level flow and the critical path are as they were.",
    "Nothing blocking; two non-blocking remarks, under high load only.",
    "Critical: 0 | High: 0 | Medium: 2",
    "0 critical, 0 high, 3 low",
    "| Critical | High | Low |\n|--|--|--|\n| 0 | 0 | 4 |",
    `| Severity | Count |\n|--|--|\n| High | 1 |\n\n- [HIGH] ${leak} (fixed)`,
    "## Critical\n\nNone found.\n\n## High\n\n- none\n\n## Low\n\n- a typo here",
    "- [LOW] a critical comment is out of date,\n  and a HIGH constant is unused",
    "- [nit] a typo\n- [OK] input\n- [docs](https://example.com/critical)",
    "`logger.critical()` is called once. Confidence: HIGH",
    `- [HIGH] ${leak},\n  and kept (fixed in 4e1f0aa).`,
    `### [CRITICAL] ${leak}\n\nA serious leak.\n\n**Status:** Fixed`,
    `| Severity | Issue | Status |\n|--|--|--|\n| High | ${leak} | ✅ Resolved |`,
    "Previous verdict: block",
    "## Findings\n\n- Security: none\n- No issues in the tests",
    "**Injection:** the name goes to a bound parameter. No secret is logged.",
    "No follow-up is needed, and there are no known issues.",
    "- [LOW] rename it in a follow-up",
    "I tried another user's order, and got a 403.",
    "- [LOW] the test's password is hardcoded",
    `| Severity | Issue | Status |\n|--|--|--|\n| High | ${leak} | Fixed in 4e1f0aa; it is masked |`,
  ],
};

describe("a review", () => {
  test.each(Object.entries(reviews).flatMap(([is, bodies]) => bodies.map((body) => [is, body])))(
    "is %s with %j",
    (is, body) => {
      expect(reading(body)).toBe(is);
    },
  );

  test("reads the same however it is saved, and no harmless part hides a grave one", () => {
    const grave = fc.constantFrom(
      ...reviews.open,
      ...reviews.unclear.filter((body) => !body.includes("Count")),
    );
    fc.assert(
      fc.property(fc.constantFrom(...reviews.clean), grave, fc.boolean(), (calm, body, isFirst) => {
        const text = (isFirst ? [body, calm] : [calm, body])
          .map((part) => `# Part\n\n${part}`)
          .join("\n\n");
        expect(reading(`\uFEFF${text.replaceAll("\n", " \r\n")}`)).not.toBe("clean");
      }),
      { numRuns: 500 },
    );
  });

  test("in the documented form is an open finding, whatever its text", () => {
    const word = fc.constantFrom(
      ..."none no 0 not fixed low critical | [LOW] nothing resolved pass of".split(" "),
    );
    fc.assert(
      fc.property(fc.array(word, { maxLength: 6 }), (words) => {
        expect(reading(`- [HIGH] ${words.join(" ")} breaks`)).toBe("open");
      }),
      { numRuns: 500 },
    );
  });

  const story = `I read the importer and its tests, and ran it on a copy of last month's file. It is quick, and the log is easy to follow.

Rows are written in batches of five hundred. Whatever is left over at the end stays in the buffer, which is why my run of 1,200 rows ended with a thousand in the table.`;

  test.each([
    ["", "unclear"],
    ["Notes:\n- nit: a typo in the log", "unclear"],
    ["No exceptions were thrown.", "unclear"],
    ["- [HIGH] src/import.js:40 — the last batch is never written", "open"],
    ["- [LOW] src/import.js:9 — a typo in the log", "clean"],
    ["**Findings:** none", "clean"],
    ["No findings.", "clean"],
  ])("that says much and ends in %j is %s", (end, is) => {
    expect(reading(`${story}\n\n${end}`)).toBe(is);
  });

  test("may list any number of files, and say as much of a result as it likes", () => {
    const files = Array.from({ length: 80 }, (_, at) => `src/part-${at}/index.js`).join(", ");
    expect(reading(`Read ${files}.\n\n- A1: pass — ${story.replaceAll("\n", " ")}`)).toBe("clean");
  });

  test("with a fence that is never closed is unclear", () => {
    const lines = parseLines(`verdict: pass\n\`\`\`js\nrun()\n\n- [HIGH] ${leak}`);
    expect(evidenceDoubts("review", lines, [])).toMatchObject([{ line: 2 }]);
  });
});

test.each([
  ["Updated verdict: block", "block"],
  ["❌ Verdict: block", "block"],
  ["## Verdict\n\n**WARN**", "warn"],
  ["| Verdict | return-to-rd |", "return-to-rd"],
  ["Verdict (round 2) — pass", "pass"],
  ["verdict: pass, once the query is escaped", undefined],
  ["verdict: pass with conditions", undefined],
  ["verdict: pass (not tested)", undefined],
  ["verdict: LGTM", undefined],
])("after a pass, %j gives the verdict %s", (text, verdict) => {
  const lines = parseLines(`verdict: pass\n\n${text}`);
  expect([statedVerdict(lines), evidenceDoubts("review", lines, []).length]).toEqual([
    verdict,
    verdict ? 0 : 1,
  ]);
});

test.each([
  ["- A2: pass ran it with 100", "pass"],
  ["- A2: Failed payments are retried — PASS", "pass"],
  ["- ✅ **A2** — refuses 101", "pass"],
  ["- A1, A2: pass", "pass"],
  ["- A2: pass — by the tests `not tested ❌ input`", "pass"],
  ["### A2: Range\n\nTried 101.\n\n**Result:** PASS", "pass"],
  ["- A2: pass\n\nThe test of A2 fails without the change.", "pass"],
  ["| Id | Case | Result |\n|--|--|--|\n| A2 | Pass 100 as the total | FAIL |", "fail"],
  ["| A2 | Pass 100 as the total | FAIL |", "fail"],
  ["- A2: pass\nverdict: pass\n- ❌ A2: fail", "fail"],
  ["- A2: Failed payments are retried", "unclear"],
  ["- A2: pass (not run, I assume it works)", "unclear"],
  ["- A2: pass, except for 0", "unclear"],
  ["- ❌ A2: pass", "unclear"],
  ["- A2: pass\n\nOn a second look, A2 is broken.", "unclear"],
  ["- A2: pass\nverdict: pass\n- A2: gives 901", "unclear"],
])("%j gives A2 the result %s", (text, expected) => {
  const { results, doubts } = readResults(parseLines(text), ["A2"]);
  expect(doubts.length > 0 ? "unclear" : results.get("A2")?.result).toBe(expected);
});

test.each([
  ["## Acceptance criteria - errors\n- refuses 101", "A1 A2", []],
  ["| Id | Outcome |\n|--|--|\n| A2 | refuses 101 |", "A1 A2", []],
  ["**A2**: refuses 101\n\nA3. rounds down", "A1 A2 A3", []],
  ["### A2: Range\n- given 101\n- it throws", "A1 A2", []],
  ["These too:\n- refuses 101\n  and 102", "A1 A2", []],
  ["## Test cases\n- A1: `adds`", "A1", []],
  ["It also refuses 101.", "A1", [4]],
  ["## Edge cases\n- A2: refuses 101", "A1", [5]],
])("a PRD that goes on with %j has the items %s", (text, ids, unclear) => {
  const lines = parseLines(`## Acceptance criteria\n- A1: adds\n\n${text}`);
  expect([
    acceptanceItems(lines)
      .map(({ id }) => id)
      .join(" "),
    prdDoubts(lines).map(({ line }) => line),
  ]).toEqual([ids, unclear]);
});

test.each([
  "Run it with --port <number>.",
  "It renders <Cart> once.",
  "- A1: --port <number> is accepted",
])("%j is prose", (text) => {
  expect(whyMissing(parseLines(text))).toBeUndefined();
});
