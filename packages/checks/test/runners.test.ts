import {
  debianMavenRepository,
  type Files,
  junitJars,
  manifest,
  runnerProject,
  testWith,
} from "@peaks/testkit";
import { describe, expect } from "vitest";
import { runCheck } from "./run-check.js";

/** A real runner's project, and its one test file in several forms. */
interface Subject {
  runner: string;
  files: Files;
  file: string;
  /** A test that passes, one that is skipped, and one that passes if `answer` is 42. */
  suite(answer: number): string;
  names: [adds: string, later: string, answers: string];
  broken: string;
  /** Ends the process with status 0 in the middle of a test. */
  quitter?: string;
}

const jsSuite = (head: string) => (answer: number) =>
  `${head}
import assert from "node:assert";
describe("cart", () => {
  it("adds", () => {});
  it.skip("later", () => {});
  it("answers", () => assert.equal(${answer}, 42, "the answer is wrong"));
});`;

function javascript(
  runner: string,
  script: string,
  head: string,
  file = "test/cart.test.mjs",
): Subject {
  const suite = (answer: number) =>
    file.endsWith(".js")
      ? jsSuite(head)(answer).replace(
          'import assert from "node:assert"',
          'const assert = require("node:assert")',
        )
      : jsSuite(head)(answer);
  return {
    runner,
    files: { "package.json": manifest({ test: script }) },
    file,
    suite,
    names: ["cart > adds", "cart > later", "cart > answers"],
    broken: file.endsWith(".js")
      ? 'require("./no-such-module");'
      : 'import "./no-such-module.mjs";',
    quitter: `${head}\nit("quits", () => process.exit(0));\nit("never", () => { throw 1; });`,
  };
}

const java = (runner: string, files: Files): Subject => ({
  runner,
  files,
  file: "src/test/java/shop/CartTest.java",
  suite: (answer) => `package shop;
import org.junit.*;
public class CartTest {
  @Test public void adds() {}
  @Ignore @Test public void later() {}
  @Test public void answers() { Assert.assertEquals("the answer is wrong", 42, ${answer}); }
}`,
  names: ["adds", "later", "answers"],
  broken: "package shop; public class CartTest { NoSuchModule field; }",
});

const plugin = (name: string, version: string) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;

const subjects: Subject[] = [
  javascript("node", "node --test", 'import { describe, it } from "node:test";'),
  javascript("vitest", "vitest --watch", 'import { describe, it } from "vitest";'),
  javascript("jest", "jest --watchAll && echo done", "", "test/cart.test.js"),
  javascript("mocha", "mocha --reporter dot --watch", ""),
  javascript("bun", "bun test --watch", 'import { describe, it } from "bun:test";'),
  {
    runner: "tape",
    files: { "package.json": manifest({ test: "tape 'test/*.js'" }) },
    file: "test/cart.js",
    suite: (answer) => `const test = require("tape");
test.only("cart", (t) => {
  t.test("adds", (t) => t.end());
  t.test("later", { skip: true }, (t) => t.end());
});
test("answers", (t) => { t.equal(${answer}, 42, "the answer is wrong"); t.end(); });`,
    names: ["cart > adds", "cart > later", "answers"],
    broken: 'require("./no-such-module");',
    quitter: 'require("tape")("quits", () => process.exit(0));',
  },
  {
    runner: "ava",
    files: { "package.json": manifest({ test: "ava --watch" }, { ava: { failFast: true } }) },
    file: "test/cart.js",
    suite: (answer) => `const test = require("ava");
test.serial.only("answers", (t) => t.is(${answer}, 42, "the answer is wrong"));
test.serial.only("adds", (t) => t.pass());
test("later", (t) => t.fail());`,
    names: ["adds", "later", "answers"],
    broken: 'require("./no-such-module");',
    quitter: 'require("ava")("quits", () => process.exit(0));',
  },
  {
    runner: "tap",
    files: { "package.json": manifest({ test: "tap --bail --disable-coverage" }) },
    file: "test/cart.js",
    suite: (answer) => `const t = require("tap");
t.test("answers", async (t) => t.equal(${answer}, 42, "the answer is wrong"));
t.test("cart #1", { buffered: true }, async (t) => {
  t.test("adds", async (t) => t.ok(1));
  t.skip("later", async (t) => t.fail());
});`,
    names: ["cart #1 > adds", "cart #1 > later", "answers"],
    broken: 'require("./no-such-module");',
    quitter: 'require("tap").test("quits", () => process.exit(0));',
  },
  {
    runner: "pytest",
    files: { "pytest.toml": "[pytest]\n" },
    file: "tests/test_cart.py",
    suite: (answer) => `import pytest
class TestCart:
    def test_adds(self): pass
    @pytest.mark.skip
    def test_later(self): pass
def test_answers(): assert ${answer} == 42, "the answer is wrong"
`,
    names: ["TestCart > test_adds", "TestCart > test_later", "test_answers"],
    broken: "import no_such_module\n",
    quitter: "import os\ndef test_quits(): os._exit(0)\n",
  },
  {
    runner: "go",
    files: { "go.mod": "module example.com/shop\n\ngo 1.22\n", "cart/cart.go": "package cart\n" },
    file: "cart/cart_test.go",
    suite: (answer) => `package cart
import "testing"
func TestAdds(t *testing.T) {}
func TestLater(t *testing.T) { t.Skip() }
func TestAnswers(t *testing.T) { if ${answer} != 42 { t.Fatal("the answer is wrong") } }
`,
    names: ["TestAdds", "TestLater", "TestAnswers"],
    broken: "package cart\nvar _ = noSuchModule\n",
    quitter:
      'package cart\nimport ("syscall"; "testing")\nfunc TestQuits(t *testing.T) { syscall.Exit(0) }\n',
  },
  {
    runner: "cargo",
    files: {
      "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": "",
    },
    file: "tests/cart.rs",
    suite: (answer) => `mod cart { #[test] fn adds() {} }
#[test] #[ignore] fn later() {}
#[test] fn answers() { assert_eq!(${answer}, 42, "the answer is wrong"); }
`,
    names: ["cart::adds", "later", "answers"],
    broken: "use no_such_module::thing;\n",
    quitter: "#[test] fn quits() { std::process::exit(0); }\n",
  },
  java("mvn", {
    ".mvn/maven.config": `--offline\n-Dmaven.repo.local=${debianMavenRepository}\n`,
    "pom.xml": `<project><modelVersion>4.0.0</modelVersion>
<groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
<build><plugins>${plugin("resources", "3.3.0")}${plugin("compiler", "3.10.1")}${plugin("surefire", "2.22.3")}</plugins></build>
</project>`,
  }),
  java("gradle", {
    "settings.gradle": "rootProject.name = 'shop'\n",
    "gradle.properties": "org.gradle.caching=true\n",
    "build.gradle": `plugins { id 'java' }\ndependencies { testImplementation files(${junitJars.map((jar) => `'${jar}'`)}) }\n`,
  }),
];

describe.each(subjects)("$runner", ({ runner, files, file, suite, names, broken, quitter }) => {
  const test = testWith(runner);
  const [adds, later, answers] = names.map((name) => `${file} > ${name}`);

  test("gives a pass, a skip and a failure test by test, and no cache answers for it", async () => {
    const project = runnerProject({ ...files, [file]: suite(42) });
    const expected = [`passed ${adds}`, `passed ${answers}`, `skipped ${later}`].sort();
    expect(await runCheck(project)).toMatchObject({ status: "passed", results: expected });
    const again = await runCheck(project);
    expect(again).toMatchObject({ status: "passed", results: expected });
    expect(again.logText).not.toMatch(/\(cached\)|:test (UP-TO-DATE|FROM-CACHE)/);
    expect(project.git("status", "--short")).toBe("");

    const failed = await runCheck(project.write({ [file]: suite(410) }));
    expect(failed).toMatchObject({
      status: "failed",
      tests: { passed: 1, failed: 1, skipped: 1 },
      results: [`failed ${answers}`, `passed ${adds}`, `skipped ${later}`],
    });
    expect(failed.detail).toMatch(new RegExp(`^${answers}\\n(  .*\\n)*  .*the answer is wrong`));
  });

  test("fails with the cause when a file does not load", async () => {
    const run = await runCheck(runnerProject({ ...files, [file]: broken }));
    expect([run.status, run.detail]).toEqual([
      "failed",
      expect.stringMatching(/no.?such.?module/i),
    ]);
  });

  if (/\.[cm]?[jt]s$|\.py$/.test(file))
    test("leaves out the tests in a work definition's worktree", async () => {
      const project = runnerProject({ ...files, [file]: suite(42) });
      project.write({
        ".worktrees/.gitignore": "*\n",
        [`.worktrees/g--wd-01/${file}`]: suite(410),
      });
      expect(await runCheck(project)).toMatchObject({ status: "passed", tests: { passed: 2 } });
    });

  test("says so when there are no tests", async () => {
    expect(await runCheck(runnerProject(files))).toMatchObject({ status: "no-tests" });
  });

  if (quitter)
    test("does not pass when a test ends the process with status 0", async () => {
      const run = await runCheck(runnerProject({ ...files, [file]: quitter }));
      expect(["failed", "unreported"]).toContain(run.status);
    });
});
