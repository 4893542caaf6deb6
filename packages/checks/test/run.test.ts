import { type Files, manifest, repository, runnerProject, testWith } from "@peaks/testkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { summarize } from "../src/run/summary.js";
import { failure } from "../src/runners/runner.js";
import { runCheck } from "./run-check.js";

const running = (command: string, settings = {}, files: Files = {}) =>
  runCheck(
    repository({
      ".peaks/config.json": JSON.stringify({ checks: { test: command }, ...settings }),
      ...files,
    }),
  );

const nodeTest = (body: string) => `const { test } = require("node:test");\n${body}`;
const failing = {
  "a.test.js": nodeTest('test("breaks", () => { throw new Error("on purpose"); });'),
};

test("a 3-second check times out at a limit of 1 and passes at 10", async () => {
  const runs = await Promise.all(
    [1, 10].map((checkTimeoutSeconds) => running("sleep 3", { checkTimeoutSeconds })),
  );
  expect(runs.map(({ status }) => status)).toEqual(["timed-out", "passed"]);
});

test.each([
  ["exit 3", "failed"],
  ["kill -9 $$", "failed"],
  ["no-such-program --now", "not-found"],
  ["test ! -t 0 && ! read line && test -f /dev/stdout", "passed"],
])("%s is %s", async (command, status) => {
  expect(await running(command)).toMatchObject({ status, results: [] });
});

describe("the log", () => {
  test("is bounded, plain and free of secrets", async () => {
    const command = `yes noise | head -c 3000000; printf '\\033[31mhttps://ci:s3cret@example.com\\n'; exit 1`;
    const { logText, detail } = await running(command);
    expect(logText.length).toBeLessThanOrEqual(200_000);
    expect(detail).toMatch(/^(noise\n){24}https:\/\/ci:\[REDACTED\]@example.com$/);
  });

  test("keeps a failure from the middle of the noise, and says where it was cut", async () => {
    const noise = "yes noise | head -n 100000";
    const { logText, detail } = await running(
      `${noise}; echo 'not ok 7 - rounds'; echo 'got 901'; ${noise}; exit 1`,
    );
    expect(logText).toMatch(
      /\[\d+ lines cut\]\n(noise\n)+not ok 7 - rounds\ngot 901\n(noise\n)+\[\d+ lines cut\]/,
    );
    expect(detail).toContain("not ok 7 - rounds");
  });

  test("holds no part of a private key, wherever that is cut", async () => {
    const key =
      "echo '-----BEGIN PRIVATE KEY-----'; yes S3CRETerrorKEY | head -n 30000; echo '-----END PRIVATE KEY-----'";
    const { logText, detail } = await running(`${key}; echo after; exit 1`);
    expect([logText, detail]).toEqual(["[REDACTED]\nafter\n", "[REDACTED]\nafter"]);
  });
});

test("a summary names the first failure and fits its room, whatever the tests are called", () => {
  const text = fc.string({ unit: "grapheme", maxLength: 300, size: "max" });
  fc.assert(
    fc.property(
      fc.array(fc.tuple(text, fc.array(text, { maxLength: 4 })), { minLength: 1, maxLength: 60 }),
      (tests) => {
        const failures = tests.map(([name, lines]) => failure("a.js", name, lines.join("\n")));
        const summary = summarize(failures, ["some output"]);
        expect(summary).toMatch(/^a\.js > /);
        expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(1300);
      },
    ),
    { numRuns: 40 },
  );
});

describe("a failed test", () => {
  test.each([
    "node --test || true",
    "node --test | cat",
    "NODE_OPTIONS=--no-warnings node --test; true",
    "node --test --test-reporter=dot a.test.js",
    "node --test a.test.js; node --test b.test.js",
  ])("is seen through %s", async (script) => {
    const files = {
      ...failing,
      "b.test.js": nodeTest('test("holds", () => {});'),
      "package.json": manifest({ test: script }),
    };
    const { status, detail } = await runCheck(repository(files));
    expect([status, detail]).toEqual(["failed", "a.test.js > breaks\n  Error: on purpose"]);
  });

  test("of a runner that a test starts on purpose is not the project's", async () => {
    const inner =
      'require("node:child_process").spawnSync(process.execPath, ["--test", "a.test.js"], { env: { ...process.env, NODE_TEST_CONTEXT: undefined } })';
    const files = {
      ...failing,
      "b.test.js": nodeTest(`test("runs", () => { if (${inner}.status !== 1) throw 1; });`),
    };
    expect((await running("node --test b.test.js", {}, files)).results).toEqual([
      "passed b.test.js > runs",
    ]);
  });
});

testWith("jest")(
  "a runner that is content with no tests does not hide what fails after it",
  async () => {
    const project = runnerProject({
      "package.json": manifest({ test: "jest --passWithNoTests && exit 1" }),
    });
    expect((await runCheck(project)).status).toBe("failed");
  },
);

test("a file of plain assertions is a test, and an emptied one is none", async () => {
  const plain = await running("node --test", {}, { "a.test.js": 'require("node:assert")(true);' });
  expect(plain.results).toEqual(["passed a.test.js > (the whole file)"]);
  expect((await running("node --test", {}, { "a.test.js": nodeTest("") })).status).toBe("no-tests");
});

testWith("pytest")(
  "pytest reports each of two runs in a script, and none that a test starts",
  async () => {
    const nested =
      'import subprocess\ndef test_b(): assert subprocess.run(["pytest", "bad.py"]).returncode == 1\n';
    const project = runnerProject({
      ".peaks/config.json": JSON.stringify({
        checks: { test: "pytest test_a.py && pytest test_b.py" },
      }),
      "test_a.py": "def test_a(): pass\n",
      "test_b.py": nested,
      "bad.py": "def test_bad(): assert False\n",
    });
    expect((await runCheck(project)).results).toEqual([
      "passed test_a.py > test_a",
      "passed test_b.py > test_b",
    ]);
  },
);

describe("testReport", () => {
  const report = (cases: string) =>
    `<?xml version="1.0"?>\n<testsuite name="all">${cases}</testsuite>`;
  const writing = (xml: string, command = "mkdir -p reports; cp given.txt reports/a.xml") =>
    running(command, { testReport: "reports/*.xml" }, { "given.txt": xml });

  test("gives any runner's results, whatever its exit status", async () => {
    const cases =
      '<testcase classname="Cart" name="a &amp; b"/><testcase file="t.rb" name="c"><error><![CDATA[x < y]]></error></testcase>';
    expect(await writing(`\uFEFF${report(cases)}`)).toMatchObject({
      status: "failed",
      results: ["failed t.rb > c", "passed  > Cart > a & b"],
      detail: "t.rb > c\n  x < y",
    });
  });

  test.each([
    "",
    "<html/>",
    "not xml",
    report('<testcase name="a"/>').slice(0, -5),
    report('<testcase name="a">'),
  ])("%j is a damaged report, by name", async (xml) => {
    expect(await writing(xml)).toMatchObject({
      status: "failed",
      detail: expect.stringContaining("reports/a.xml is damaged"),
    });
  });

  test("a suite that counts a failure has failed", async () => {
    const xml = '<testsuite name="all" errors="1"><testcase name="a"/></testsuite>';
    expect((await writing(xml)).status).toBe("failed");
  });

  test("one that was there before the run proves nothing", async () => {
    const run = await running(
      "true",
      { testReport: "*.xml" },
      { "old.xml": report('<testcase name="a"/>') },
    );
    expect(run).toMatchObject({ status: "unreported", results: [] });
  });
});
