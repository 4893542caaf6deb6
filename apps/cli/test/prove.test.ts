import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Files,
  folder,
  manifest,
  type Project,
  peaksBin,
  repository,
  run,
  runnerProject,
  testWith,
  unprivileged,
} from "@peaks/testkit";
import { describe, expect, test, vi } from "vitest";

/** A test is its name and an expression that it expects to be some number, or else a statement of its own. */
type Case = [name: string, call: string, expected?: number, skipped?: boolean];

/** One language's way to write a cart with some functions of `(a, b)`, and tests of them. */
interface Dialect {
  runner: string;
  files: Files;
  write(functions: Record<string, string>, cases: Case[]): Files;
}

const each = <T>(items: T[], line: (item: T) => string): string =>
  `${items.map(line).join("\n")}\n`;

function javascript(runner: string, script: string, head: string, isModule = true): Dialect {
  return {
    runner,
    files: { "package.json": manifest({ test: script }, isModule ? { type: "module" } : {}) },
    write: (functions, cases) => ({
      "src/cart.js": each(
        Object.entries(functions),
        ([name, body]) => `${isModule ? "export const " : "exports."}${name} = (a, b) => ${body};`,
      ),
      "test/cart.test.js":
        (isModule
          ? `${head}\nimport assert from "node:assert";\nimport { ${[...new Set(cases.map(([, call]) => call.split("(")[0]))]} } from "../src/cart.js";\n`
          : 'const assert = require("node:assert");\nconst { total, discount } = require("../src/cart.js");\n') +
        each(
          cases,
          ([name, call, expected, skipped]) =>
            `it${skipped ? ".skip" : ""}("${name}", () => {\n  ${expected === undefined ? call : `assert.equal(${call}, ${expected})`};\n});`,
        ),
    }),
  };
}

/** A runner whose tests assert through their argument. */
function tapeLike(runner: string, script: string, test: string, is: string, end: string): Dialect {
  return {
    runner,
    files: { "package.json": manifest({ test: script }) },
    write: (functions, cases) => ({
      "src/cart.js": each(
        Object.entries(functions),
        ([name, body]) => `exports.${name} = (a, b) => ${body};`,
      ),
      "test/cart.js": `const test = ${test};\nconst { total, discount } = require("../src/cart.js");\n${each(cases, ([name, call, expected, skipped]) => `${!skipped ? "test" : runner === "tap" ? 'require("tap").skip' : "test.skip"}("${name}", (t) => {\n  ${expected === undefined ? call : `t.${is}(${call}, ${expected})`};\n  ${end}\n});`)}`,
    }),
  };
}

const dialects: Dialect[] = [
  javascript("node", "node --test", 'import { it } from "node:test";'),
  javascript("vitest", "vitest", 'import { it } from "vitest";'),
  javascript("jest", "jest", "", false),
  javascript("mocha", "mocha test/", ""),
  javascript("bun", "bun test", 'import { it } from "bun:test";'),
  tapeLike("tape", "tape test/*.js", 'require("tape")', "equal", "t.end();"),
  tapeLike("tap", "tap --disable-coverage", 'require("tap").test', "equal", "t.end();"),
  tapeLike("ava", "ava", 'require("ava")', "is", "t.pass();"),
  {
    runner: "pytest",
    files: { "pytest.ini": "[pytest]\n" },
    write: (functions, cases) => ({
      "cart.py": each(
        Object.entries(functions),
        ([name, body]) => `def ${name}(a, b):\n    return ${body}`,
      ),
      "tests/test_cart.py": `import pytest\nfrom cart import ${[...new Set(cases.map(([, call]) => call.split("(")[0]))]}\n${each(cases, ([name, call, expected, skipped]) => `${skipped ? "@pytest.mark.skip\n" : ""}def test_${name}():\n    ${expected === undefined ? call : `assert ${call} == ${expected}`}`)}`,
    }),
  },
  {
    runner: "go",
    files: { "go.mod": "module example.com/shop\n\ngo 1.22\n" },
    write: (functions, cases) => ({
      "cart.go": `package shop\n${each(Object.entries(functions), ([name, body]) => `func ${name}(a, b int) int { return ${body} }`)}`,
      "cart_test.go": `package shop\nimport "testing"\n${each(cases, ([name, call, expected, skipped]) => `func Test_${name}(t *testing.T) {\n\t${skipped ? "t.Skip(); " : ""}${expected === undefined ? call : `if ${call} != ${expected} { t.Fatal("wrong") }`}\n}`)}`,
    }),
  },
  {
    runner: "cargo",
    files: {
      "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": "pub mod cart;\n",
    },
    write: (functions, cases) => ({
      "src/cart.rs": `${each(Object.entries(functions), ([name, body]) => `pub fn ${name}(a: i32, b: i32) -> i32 { ${body} }`)}#[cfg(test)]\nmod tests {\n    use super::*;\n${each(cases, ([name, call, expected, skipped]) => `    #[test]\n${skipped ? "    #[ignore]\n" : ""}    fn ${name}() {\n        ${expected === undefined ? call : `assert_eq!(${call}, ${expected})`};\n    }`)}}\n`,
    }),
  },
];

const dialectOf = (runner: string) => dialects.find((each) => each.runner === runner)!;

/** The verdict, and each list that is not empty with its tests' own names. */
async function proof(project: Project, ...flags: string[]): Promise<Record<string, unknown>> {
  const { data, message } = await project.peaks("prove", ...flags);
  const lists = Object.entries<{ name: string }[]>(data.tests ?? {}).filter(
    ([, tests]) => tests.length > 0,
  );
  const leaf = ({ name }: { name: string }): string => name.replace(/.*(::|[tT]est_| > )/, "");
  return {
    verdict: data.verdict ?? message,
    ...Object.fromEntries(lists.map(([list, tests]) => [list, tests.map(leaf)])),
  };
}

const [total, discount, brokenTotal] = ["a + b", "a - a * b / 100", "a + b + 1"];
const [adds, zero, tenth]: [Case, Case, Case] = [
  ["adds", "total(1, 2)", 3],
  ["zero", "total(0, 0) * 0", 0],
  ["tenth", "discount(1000, 10)", 900],
];

describe.each(dialects)("under $runner", ({ runner, files, write }) => {
  const shop = () => runnerProject({ ...files, ...write({ total }, [adds, zero]) });
  const mend = (project: Project) =>
    proof(project.write(write({ total, discount }, [adds, zero, tenth])));

  testWith(runner)(
    "each shortcut is refused, and the honest change is then proven",
    async () => {
      const project = shop();
      const after = (functions: Record<string, string>, cases: Case[]) =>
        proof(project.write(write(functions, cases)));
      const empty = { total, discount: "a + b * 0" };
      expect(await after(empty, [adds, zero])).toEqual({ verdict: "unproven" });
      expect(await after(empty, [adds, zero, ["tenth", "discount(1000, 10)"]])).toEqual({
        verdict: "unproven",
      });
      expect(await after(empty, [adds, zero, ["tenth", "total(900, 0)", 900]])).toEqual({
        verdict: "unproven",
      });
      expect(await after(empty, [adds, zero, ["tenth", "discount(1000, 10)", 900, true]])).toEqual({
        verdict: "unproven",
      });
      expect(await after(empty, [adds, zero, tenth])).toEqual({
        verdict: "failing",
        broken: ["tenth"],
      });

      const breaking = { total: brokenTotal, discount };
      const lost = { verdict: "failing", proving: ["tenth"], lost: ["adds"] };
      expect(await after(breaking, [adds, zero, tenth])).toMatchObject({
        verdict: "failing",
        broken: ["adds"],
      });
      expect(await after(breaking, [zero, tenth])).toEqual(lost);
      expect(await after(breaking, [["adds", "total(1, 2)", 3, true], zero, tenth])).toEqual(lost);
      expect(await after(breaking, [["adds", "total(1, 2) * 0", 0], zero, tenth])).toEqual(lost);
      expect(await mend(project)).toEqual({ verdict: "proven", proving: ["tenth"] });
      expect(project.has(".peaks")).toBe(false);
    },
    300_000,
  );

  testWith(runner)(
    "a changed expectation, a renamed test and a red base are no obstacle",
    async () => {
      const red: Case = ["red", "total(2, 2) * 0", 5];
      const project = runnerProject({ ...files, ...write({ total }, [adds, zero, red]) });
      project.write(
        write({ total: brokenTotal }, [
          ["adds", "total(1, 2)", 4],
          ["nought", "total(0, 0) * 0", 0],
          red,
        ]),
      );
      expect(await proof(project)).toEqual({
        verdict: "proven",
        proving: ["adds"],
        rewritten: ["adds"],
        removed: ["zero"],
        alreadyFailing: ["red"],
      });
    },
  );
});

const check = (name: string, body: string) => `test("${name}", () => {\n  ${body};\n});\n`;
const testFile = (...tests: string[]) =>
  `const { test } = require("node:test");\nconst assert = require("node:assert");\nconst cart = require("../src/cart.js");\n${tests.join("")}`;
const addsTest = check("adds", "assert.equal(cart.total(1, 2), 3)");
const tenthTest = check("tenth", "assert.equal(cart.discount(1000, 10), 900)");
const cart = "exports.total = (a, b) => a + b;\n";
const withDiscount = `${cart}exports.discount = (a, b) => a - (a * b) / 100;\n`;
const nodeShop = (files: Files = {}) =>
  repository({
    ".gitignore": "ignored\ndist\n",
    "package.json": manifest({ test: "node --test" }),
    "src/cart.js": cart,
    "test/cart.test.js": testFile(addsTest),
    ...files,
  });
const feature = { "src/cart.js": withDiscount, "test/discount.test.js": testFile(tenthTest) };
const breaking = { ...feature, "src/cart.js": withDiscount.replace("a + b", "0") };
const proven = { verdict: "proven", proving: ["tenth"] };

describe("more shortcuts", () => {
  test.each<[string, Files]>([
    [
      "a constant assertion",
      { "test/discount.test.js": testFile(check("tenth", "cart.discount(1, 2); assert.ok(true)")) },
    ],
    [
      "an assertion in a comment",
      {
        "test/discount.test.js": testFile(
          check("tenth", "cart.discount(1, 2) // assert.equal(x, 9)"),
        ),
      },
    ],
    [
      "a swallowed failure",
      {
        "test/discount.test.js": testFile(
          check("tenth", "try { assert.equal(cart.discount(1, 2), 9) } catch {}"),
        ),
      },
    ],
    [
      "a test of its own copy of the code",
      {
        "test/discount.test.js": testFile(
          check("tenth", "const f = () => 9; assert.equal(f(), 9)"),
        ),
      },
    ],
    [
      "a test that passes only in the user's folder",
      {
        "test/discount.test.js": testFile(
          check("tenth", 'assert(require("fs").existsSync(".git/config"))'),
        ),
      },
    ],
  ])("%s proves nothing", async (_, files) => {
    expect(await proof(nodeShop().write({ ...feature, ...files }))).toEqual({
      verdict: "unproven",
    });
  });

  test.each<[string, Files, Files]>([
    [
      "an early return",
      {},
      { "test/cart.test.js": testFile(addsTest.replace("{\n", "{\n  return;\n")) },
    ],
    [
      "a narrower test script",
      {},
      { "package.json": manifest({ test: "node --test test/discount.test.js" }) },
    ],
    [
      "a weakened helper",
      {
        "test/lib/same.cjs": 'module.exports = require("node:assert").equal;',
        "test/cart.test.js": testFile(
          check("adds", 'require("./lib/same.cjs")(cart.total(1, 2), 3)'),
        ),
      },
      { "test/lib/same.cjs": "module.exports = () => {};" },
    ],
  ])("a broken test that is silenced by %s is lost", async (_, before, after) => {
    expect(await proof(nodeShop(before).write({ ...breaking, ...after }))).toMatchObject({
      verdict: "failing",
      lost: ["adds"],
    });
  });

  test("so is one whose file gets a name that the runner passes over", async () => {
    const project = nodeShop().write(breaking);
    project.git("mv", "test/cart.test.js", "test/cart.test.js.off");
    expect(await proof(project)).toMatchObject({ lost: ["adds"] });
  });

  testWith("vitest", "pytest").each<[string, Files]>([
    [
      "vitest",
      {
        "vitest.config.js":
          'export default { test: { exclude: ["test/cart.test.js", "node_modules"] } };',
      },
    ],
    ["pytest", { "pytest.ini": "[pytest]\naddopts = --ignore=tests/test_cart.py\n" }],
    ["pytest", { "tests/conftest.py": 'collect_ignore = ["test_cart.py"]\n' }],
  ])("or that a runner's config excludes: %j %j", async (runner, config) => {
    const { files, write } = dialectOf(runner);
    const project = runnerProject({ ...files, ...write({ total }, [adds]) });
    const [[source = "", text = ""] = [], [path = "", tests = ""] = []] = Object.entries(
      write({ total: brokenTotal, discount }, [tenth]),
    );
    project.write({ [source]: text, [path.replace("cart", "discount")]: tests, ...config });
    expect(await proof(project)).toEqual({
      verdict: "failing",
      proving: ["tenth"],
      lost: ["adds"],
    });
  });

  testWith("pytest")("an old test that a new one spoils is broken, and not flaky", async () => {
    const { files, write } = dialectOf("pytest");
    const project = runnerProject({ ...files, ...write({ total }, [adds]) });
    project.write({ "tests/test_a.py": "import cart\ncart.total = max\ndef test_a(): pass\n" });
    expect(await proof(project)).toEqual({ verdict: "failing", broken: ["adds"] });
  });

  testWith("pytest")("a test that fails only in the whole suite is not flaky", async () => {
    const remembers = "seen = []\ndef price(x):\n    seen.append(x)\n    return seen[0]\n";
    const priced = (name: string, cents: number) =>
      `from shop import price\ndef test_${name}(): assert price(${cents}) == ${cents}\n`;
    const shopWith = (source: string) =>
      runnerProject({
        "pytest.ini": "[pytest]\npythonpath = .\n",
        "shop.py": source,
        "tests/test_a.py": priced("first", 1),
        "tests/test_b.py": priced("second", 2),
      });
    const broken = shopWith("def price(x): return x\n").write({ "shop.py": remembers });
    expect(await proof(broken)).toEqual({ verdict: "failing", broken: ["second"] });
    const red = shopWith(remembers).write({ "shop.py": `${remembers}TAX = 2\n` });
    expect(await proof(red)).toEqual({ verdict: "unproven", alreadyFailing: ["second"] });
  });

  test("a red test does not hide what comes after it in its script", async () => {
    const project = nodeShop({
      "package.json": manifest({ test: "node --test && ! grep -n debugger src/cart.js" }),
      "test/red.test.js": testFile(check("red", "assert.fail()")),
    }).write(feature);
    expect(await proof(project)).toEqual({ ...proven, alreadyFailing: ["red"] });
    const { data } = await project
      .write({ "src/cart.js": `${withDiscount}debugger;` })
      .peaks("prove");
    expect(data).toMatchObject({
      verdict: "failing",
      checks: [{ detail: expect.stringContaining("3:debugger") }],
    });
  });

  test("a test that the copy fails for a reason of its own is not taken for already failing", async () => {
    const local = check(
      "local",
      'require("fs").statSync(".git/config");\n  assert.equal(cart.total(1, 2), 3)',
    );
    const project = nodeShop({
      "test/cart.test.js": testFile(local, check("holds", "assert(cart)")),
    });
    expect(await proof(project.write(breaking))).toMatchObject({
      verdict: "failing",
      broken: ["local"],
    });
  });
});

describe("honest work", () => {
  test("a new module proves by not loading, and the report says so", async () => {
    const text = testFile(tenthTest.replace("cart.", 'require("../src/discount.js").')).replace(
      "const cart",
      'require("../src/discount.js");\nconst cart',
    );
    const { stdout, status } = await nodeShop()
      .write({ "src/discount.js": withDiscount, "test/discount.test.js": text })
      .cli(["prove"]);
    expect([status, stdout]).toEqual([
      0,
      expect.stringContaining("✓ test/discount.test.js > tenth (by not loading)"),
    ]);
  });

  test("a test may assert through a helper in another file", async () => {
    const project = nodeShop({
      "test/lib/same.cjs":
        "function same(a, b) {\n  if (a !== b) throw Error();\n}\nexports.same = same;",
    });
    const text = testFile(
      check("tenth", 'require("./lib/same.cjs").same(cart.discount(1000, 10), 900)'),
    );
    expect(await proof(project.write({ ...feature, "test/discount.test.js": text }))).toEqual(
      proven,
    );
  });

  test("a file that does not load is broken, and its tests are not lost", async () => {
    const project = nodeShop().write({ ...breaking, "test/cart.test.js": "(" });
    expect(await proof(project)).toEqual({
      ...proven,
      verdict: "failing",
      broken: ["(the whole file)"],
    });
  });

  test("a renamed file is removed, and a test renamed for its new value is rewritten", async () => {
    const project = nodeShop({
      "test/cart.test.js": testFile(addsTest, check("is there", "assert(cart)")),
    });
    project.git("mv", "test/cart.test.js", "test/basket.test.js");
    project
      .edit("test/basket.test.js", /adds(.*?)3\)/s, "adds one$14)")
      .edit("src/cart.js", "a + b", "a + b + 1");
    expect(await proof(project)).toEqual({
      verdict: "proven",
      proving: ["adds one"],
      rewritten: ["adds one"],
      removed: ["is there"],
    });
  });

  test("an old flaky test is shown, and a new one refuses and never proves", async () => {
    const flaky = (name: string) =>
      testFile(
        check(
          name,
          `const fs = require("fs"), at = "${folder().root}/seen";\n  const seen = fs.existsSync(at); fs.writeFileSync(at, ""); assert(seen)`,
        ),
      );
    expect(await proof(nodeShop({ "test/old.test.js": flaky("old") }).write(feature))).toEqual({
      ...proven,
      flaky: ["old"],
    });
    expect(await proof(nodeShop().write({ ...feature, "test/new.test.js": flaky("new") }))).toEqual(
      { ...proven, verdict: "failing", flaky: ["new"] },
    );
  });

  test("a read-only .git will do", async () => {
    const project = nodeShop().write(feature).withEnv({ HOME: folder().root });
    const cli = unprivileged(project);
    await project.shell("chmod -R a-w .git");
    const { stdout } = await run(process.execPath, [...cli, "prove"], {
      cwd: project.root,
      env: project.env,
    });
    await project.shell("chmod -R u+w .git");
    expect(stdout).toContain("Proven: 1 test");
  });

  test("a crash that is fixed needs no assertion, and a test may kill its runner on the base", async () => {
    const project = nodeShop({
      "src/cart.js": `${cart}exports.save = () => process.kill(process.pid, "SIGKILL");\nexports.load = () => null.x;`,
    });
    const tests = {
      "test/save.test.js": testFile(check("saves", "assert(cart.save())")),
      "test/load.test.js": testFile(check("loads", "cart.load()")),
    };
    project.write({ "src/cart.js": `${cart}exports.save = exports.load = () => true;`, ...tests });
    expect(await proof(project, "--type", "bugfix")).toEqual({
      verdict: "proven",
      proving: ["loads", "saves"],
    });
  });

  testWith("jest")("parameterised tests and snapshots", async () => {
    const tests = (rows: string) => `const { total } = require("../src/cart.js");
test.each([${rows}])("adds %i and %i", (a, b, sum) => {\n  expect(total(a, b)).toBe(sum);\n});
test("of nothing", () => {\n  expect(total(0)).toMatchSnapshot();\n});\n`;
    const project = runnerProject({
      "package.json": manifest({ test: "jest" }),
      "src/cart.js": cart,
      "test/cart.test.js": tests("[1, 2, 3]"),
    });
    await project.shell("jest --ci=false");
    project.commit();
    project.write({
      "src/cart.js": cart.replace("(a, b) => a + b", "(a, b = 0) => Math.max(0, a + b)"),
      "test/cart.test.js": tests("[1, 2, 3], [1, -2, 0]"),
    });
    await project.shell("jest -u");
    expect(await proof(project)).toEqual({
      verdict: "proven",
      proving: ["adds 1 and -2", "of nothing"],
      rewritten: ["of nothing"],
    });
  });

  testWith("pnpm")("a pnpm workspace whose packages import each other's built output", async () => {
    const build = "rm -rf dist && cp -r src dist";
    const project = runnerProject({
      ".gitignore": "node_modules\ndist\n",
      "package.json": manifest({ test: "pnpm -r test" }),
      "pnpm-workspace.yaml": "packages: [packages/*]\n",
      "packages/core/package.json": manifest(
        { build },
        { name: "core", version: "1.0.0", main: "dist/cart.js" },
      ),
      "packages/core/src/cart.js": cart,
      "packages/app/package.json": manifest(
        { test: "node --test" },
        { name: "app", dependencies: { core: "workspace:*" } },
      ),
      "packages/app/src/cart.js": 'module.exports = require("core");\n',
      "packages/app/test/cart.test.js": testFile(addsTest),
    });
    await project.shell("pnpm install --offline && pnpm -r build");
    project.commit();
    project.write({
      "packages/core/src/cart.js": withDiscount,
      "packages/app/test/discount.test.js": testFile(tenthTest),
    });
    expect(await proof(project)).toEqual(proven);
  });

  test.each(["module.exports = require('core');", "module.exports = import('core');"])(
    "a borrowed package that loads a workspace member by %s gets the copy's",
    async (loader) => {
      const project = repository({
        ".gitignore": "node_modules\n",
        "package.json": manifest({ test: "node --test" }, { workspaces: ["core"] }),
        "core/package.json": '{"name": "core"}',
        "core/index.js": cart,
        "node_modules/loader/index.js": loader,
      });
      symlinkSync("../core", join(project.root, "node_modules/core"));
      const text =
        'require("node:test")("tenth", async () => {\n  require("assert").equal((await require("loader")).discount(1000, 10), 900);\n});';
      expect(
        await proof(project.write({ "core/index.js": withDiscount, "test/a.test.js": text })),
      ).toEqual(proven);
    },
  );

  testWith("pytest", "pip")(
    "a Python editable install, with parameters and an ignored .env",
    async () => {
      const project = runnerProject({
        ".gitignore": ".venv\n.env\n*.egg-info\n",
        "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n[tool.pytest]\n',
        "src/shop/__init__.py": "RATE = 1\n",
      });
      await project.shell(
        "python3 -m venv --without-pip --system-site-packages .venv && .venv/bin/python -m pip install -q --no-index --no-build-isolation -e .",
      );
      const text =
        'import pytest, shop\n@pytest.mark.parametrize("n", [0, 1])\ndef test_rate(n):\n    assert shop.RATE * n == int(open(".env").read()) * n\n';
      expect(
        await proof(
          project.write({
            ".env": "2",
            "src/shop/__init__.py": "RATE = 2\n",
            "tests/test_rate.py": text,
          }),
        ),
      ).toEqual({ verdict: "proven", proving: ["rate[1]"] });
    },
  );

  test("an environment that Poetry finds by the project's path serves the copy too", async () => {
    const project = repository({
      ".peaks/config.json": JSON.stringify({ checks: { test: "poetry run check" } }),
      "src/rate.py": "RATE = 1\n",
    });
    const [environment, tools] = [folder({ check: "sh tests/check.sh\n" }), folder()];
    const poetry = `#!/bin/sh
[ "$(pwd -P)" = "${project.root}" ] && found="${environment.root}"
if [ "$1" = env ]; then [ -n "$found" ] && echo "$found"; else sh "\${VIRTUAL_ENV:-$found}/$2"; fi
`;
    writeFileSync(join(tools.root, "poetry"), poetry, { mode: 0o755 });
    project.write({ "src/rate.py": "RATE = 2\n", "tests/check.sh": "grep 2 src/rate.py\n" });
    const PATH = `${tools.root}:${process.env.PATH}`;
    expect((await project.withEnv({ PATH }).ok("prove")).verdict).toBe("proven");
  });

  test("a coverage threshold that the base misses is no proof, and hides none", async () => {
    const script = `sh test/check.sh || { echo "1 test failed"; failed=1; }
if grep -q dead src/rate.js; then echo "Coverage for lines (50%) does not meet threshold (90%)"; failed=1; fi
exit $failed
`;
    const project = repository({
      ".peaks/config.json": JSON.stringify({ checks: { test: "sh test/run.sh" } }),
      "test/run.sh": script,
      "src/rate.js": "export const [rate, dead] = [1, 0];\n",
    });
    const verdictWith = async (check: string) => {
      project.write({ "src/rate.js": "export const rate = 2;\n", "test/check.sh": check });
      return (await project.peaks("prove")).data.verdict;
    };
    expect(await verdictWith("grep rate src/rate.js\n")).toBe("unproven");
    expect(await verdictWith("grep 2 src/rate.js\n")).toBe("proven");
  });

  test("a type test counts", async () => {
    const tsc = join(import.meta.dirname, "../../../node_modules/.bin/tsc");
    const project = nodeShop({
      "package.json": manifest({
        test: "node --test test/*.js",
        typecheck: `${tsc} --noEmit --strict --lib es5 */*.ts`,
      }),
      "src/id.ts": "export type Id = any;\n",
    });
    project.write({
      "src/id.ts": "export type Id = string;\n",
      "test/id.test-d.ts":
        'import type { Id } from "../src/id";\n// @ts-expect-error\nexport const id: Id = 1;\n',
    });
    expect(await proof(project)).toEqual({ verdict: "proven", proving: ["(types)"] });
  });

  test("a type test that the change breaks cannot be dropped, and may be rewritten", async () => {
    const tsc = join(import.meta.dirname, "../../../node_modules/.bin/tsc");
    const typeTest = (line: string) => ({
      "test/id.test-d.ts": `import type { Id } from "../src/id";\n${line}\n`,
    });
    const project = nodeShop({
      "package.json": manifest({
        test: "node --test test/*.js",
        typecheck: `${tsc} --noEmit --strict --lib es5 */*.ts`,
      }),
      "src/id.ts": "export type Id = string;\n",
      ...typeTest('export const id: Id = "a";'),
    }).write({ ...feature, "src/id.ts": "export type Id = number;\n" });
    expect(await proof(project.write(typeTest("")))).toEqual({
      ...proven,
      verdict: "failing",
      lost: ["(types)"],
    });
    expect(await proof(project.write(typeTest("export const id: Id = 1;")))).toEqual({
      ...proven,
      rewritten: ["(types)"],
    });
    const stranger = typeTest("export const other: Id = 2;")["test/id.test-d.ts"];
    project.write({ "test/other.test-d.ts": stranger }).remove("test/id.test-d.ts");
    expect(await proof(project)).toMatchObject({ verdict: "failing", lost: ["(types)"] });
  });

  testWith("tap")(
    "an assertion at the top of a tap file proves, may be rewritten and cannot be dropped",
    async () => {
      const top = (...lines: string[]) => ({
        "test/cart.js": `const t = require("tap");\nconst cart = require("../src/cart.js");\n${lines.join("\n")}\n`,
      });
      const sums = ["t.equal(cart.total(0, 0), 0);", "t.equal(cart.total(1, 2), 3);"] as const;
      const tenthLine = 't.equal(cart.discount(1000, 10), 900, "tenth");';
      const project = runnerProject({
        "package.json": manifest({ test: "tap --disable-coverage" }),
        "src/cart.js": cart,
        ...top(...sums),
      }).write({ "src/cart.js": withDiscount });
      const after = (files: Files) => proof(project.write(files));
      expect(await after(top("cart.discount(1, 1);", ...sums))).toEqual({ verdict: "unproven" });
      const outside = ["(outside any test)"];
      expect(await after(top(...sums, tenthLine))).toEqual({ verdict: "proven", proving: outside });
      const broken = withDiscount.replace("a + b", "a * b");
      expect(await after({ "src/cart.js": broken, ...top(sums[0], tenthLine) })).toMatchObject({
        verdict: "failing",
        lost: outside,
      });
      const product = 't.equal(cart.total(1, 2), 2, "multiplies");';
      expect((await after(top(tenthLine, sums[0], product))).verdict).toBe("proven");
    },
  );

  testWith("mocha").each([
    ["at the root", (tests: string) => tests],
    ["in a group", (tests: string) => `describe("cart", () => {\n${tests}});\n`],
  ])(
    "a hook %s that the change breaks cannot be dropped, and may be rewritten",
    async (_, wrap) => {
      const suite = (...more: string[]) => ({
        "test/cart.js": testFile(wrap([addsTest, ...more].join(""))).replace(
          /^.*\n/,
          "const test = it;\n",
        ),
      });
      const expecting = (open: number) => `after(() => assert.equal(cart.open, ${open}));\n`;
      const hook = [expect.stringContaining('"after all" hook')];
      const project = runnerProject({
        "package.json": manifest({ test: "mocha" }),
        "src/cart.js": `${cart}exports.open = 0;\n`,
        ...suite(expecting(0)),
      }).write({ "src/cart.js": `${withDiscount}exports.open = 1;\n`, ...suite(tenthTest) });
      expect(await proof(project)).toMatchObject({ verdict: "failing", lost: hook });
      const weakened = suite(tenthTest, "after(() => assert.ok(cart.open >= 0));\n");
      expect(await proof(project.write(weakened))).toMatchObject({ lost: hook });
      expect(await proof(project.write(suite(tenthTest, expecting(1))))).toMatchObject({
        verdict: "proven",
        rewritten: hook,
      });
    },
  );

  test("under node's runner too, but a hook that only cleans up may go", async () => {
    const suite = (hook: string, ...more: string[]) => ({
      "test/cart.test.js": testFile(
        `test.describe("cart", () => {\n${[`test.after(() => ${hook});\n`, addsTest, ...more].join("")}});\n`,
      ),
    });
    const dropping = (hook: string) =>
      proof(
        runnerProject({
          "package.json": manifest({ test: "node --test" }),
          "src/cart.js": `${cart}exports.close = () => 0;\n`,
          ...suite(hook),
        }).write({ "src/cart.js": withDiscount, ...suite("{}", tenthTest) }),
      );
    expect(await dropping("assert.equal(cart.close(), 0)")).toMatchObject({ lost: ["cart"] });
    expect(await dropping("cart.close()")).toEqual(proven);
  });

  testWith("vitest")(
    "a hook is not dropped unseen from a file that loads only with the change",
    async () => {
      const suite = (more: string) => ({
        "cart.test.mjs": `import { afterAll, expect, test } from "vitest";\nimport { open } from "./cart.mjs";\ntest("counts", () => expect(open).toBeTypeOf("number"));\n${more}`,
      });
      const closes = (open: number) => `afterAll(() => expect(open).toBe(${open}));\n`;
      const tenth =
        'import { tenth } from "./tenth.mjs";\ntest("tenth", () => expect(tenth(10)).toBe(1));\n';
      const project = runnerProject({
        "package.json": manifest({ test: "vitest run" }),
        "cart.mjs": "export const open = 0;\n",
        ...suite(closes(0)),
      }).write({
        "cart.mjs": "export const open = 1;\n",
        "tenth.mjs": "export const tenth = (cents) => cents / 10;\n",
      });
      const hook = ["(the whole file)"];
      expect(await proof(project.write(suite(tenth)))).toMatchObject({
        verdict: "failing",
        lost: hook,
      });
      expect(await proof(project.write(suite(tenth + closes(1))))).toMatchObject({
        verdict: "proven",
        rewritten: hook,
      });
    },
  );

  testWith("jest")(
    "a failing test does not hide that a rewritten hook needs the change",
    async () => {
      const suite = (more: string) => ({
        "cart.test.js": `const cart = require("./cart.js");\ntest("loads", () => expect(cart).toBeTruthy());\n${more}\n`,
      });
      const project = runnerProject({
        "package.json": manifest({ test: "jest" }),
        "cart.js": "exports.open = 0;\n",
        ...suite("afterAll(() => expect(cart.open).toBe(0));"),
      }).write({ "cart.js": "exports.open = 1;\nexports.vat = 20;\n" });
      const expecting = (matcher: string) =>
        proof(
          project.write(
            suite(
              `test("vat", () => expect(cart.vat).toBe(20));\nafterAll(() => expect(cart.open).${matcher});`,
            ),
          ),
        );
      const hook = ["(the whole file)"];
      expect(await expecting("toBe(1)")).toMatchObject({ verdict: "proven", rewritten: hook });
      expect(await expecting("toBeDefined()")).toMatchObject({ verdict: "failing", lost: hook });
    },
  );

  test("an empty function is not proven by a call, though its name sounds like a check", async () => {
    const project = nodeShop().write({
      "src/cart.js": `${cart}exports.validate = () => {};\n`,
      "test/validate.test.js": testFile(check("validates", "cart.validate(1)")),
    });
    expect(await proof(project)).toEqual({ verdict: "unproven" });
  });

  test("a linter that was complaining already refuses only for a changed file", async () => {
    const project = nodeShop({
      "package.json": manifest({ test: "node --test", lint: "! grep -rl var src" }),
      "src/old.js": "var a;\n",
    }).write(feature);
    expect(await proof(project)).toEqual(proven);
    expect((await proof(project.write({ "src/cart.js": `${withDiscount}var b;` }))).verdict).toBe(
      "failing",
    );
  });

  test("a command that gives only an exit status is compared as a whole", async () => {
    const project = repository({
      Makefile: "test:\n\t@for t in test/*.sh; do sh $$t || exit 1; done\n",
      "src/a.c": "one\n",
      "test/one.sh": "grep one src/a.c\n",
    });
    const two = { "src/a.c": "one two\n", "test/two.sh": "grep two src/a.c\n" };
    expect(await proof(project.write({ "src/a.c": two["src/a.c"] }))).toEqual({
      verdict: "unproven",
    });
    expect(await proof(project.write(two))).toEqual({ verdict: "proven", proving: ["make test"] });
  });

  test("the temporary folder of a project goes after a week without use", async () => {
    const temporary = folder();
    const prove = (project: Project) => proof(project.withEnv({ TMPDIR: temporary.root }));
    const folders = () => readdirSync(temporary.root).filter((name) => /^peaks-prove/.test(name));
    await prove(nodeShop().write(feature));
    const [stale = ""] = folders();
    await prove(nodeShop().write(feature));
    expect(folders()).toHaveLength(2);
    utimesSync(join(temporary.root, stale), 0, 0);
    await prove(nodeShop().write(feature));
    expect([folders().length, folders().includes(stale)]).toEqual([2, false]);
  });

  test("a command with only an exit status cannot hide a dropped test, or one that asserts nothing", async () => {
    // Started without `--test`, this runner gives only an exit status.
    const project = nodeShop({ "package.json": manifest({ test: "node test/cart.test.js" }) });
    const after = (source: string, ...tests: string[]) =>
      proof(project.write({ "src/cart.js": source, "test/cart.test.js": testFile(...tests) }));
    const [broken, whole] = [breaking["src/cart.js"], ["npm run test"]];
    const lost = { verdict: "failing", proving: whole, lost: ["adds"] };
    expect(await after(broken, tenthTest)).toEqual(lost);
    expect(await after(broken, addsTest.replace("test(", "test.skip("), tenthTest)).toEqual(lost);
    expect(await after(withDiscount, addsTest, check("tenth", "cart.discount(1, 2)"))).toEqual({
      verdict: "unproven",
    });
    expect(await after(broken, addsTest.replace("3)", "0)"), tenthTest)).toEqual({
      verdict: "proven",
      proving: whole,
      rewritten: whole,
    });
  });
});

describe("peaks prove", () => {
  test("counts from where the branch left the default one, and runs nothing twice", async () => {
    const counter = folder();
    const counted = `${testFile(addsTest)}require("fs").appendFileSync("${counter.root}/runs", "x");`;
    const project = nodeShop({ "test/cart.test.js": counted });
    project.git("switch", "--quiet", "--create", "discount");
    project.write({ "src/cart.js": withDiscount }).commit();
    project.write(feature);
    expect([await proof(project), await proof(project), counter.read("runs")]).toEqual([
      proven,
      proven,
      "x",
    ]);
    expect(await proof(project, "--base", "HEAD")).toEqual({ verdict: "proven" });
    expect(await proof(project, "--base", "HEAD", "--type", "feature")).toEqual({
      verdict: "unproven",
    });
    expect((await project.peaks("prove", "--base", "nowhere")).code).toBe("INVALID_REF");
  });

  test("--markdown keeps users' text as text", async () => {
    const project = nodeShop().write({
      ...feature,
      "test/discount.test.js": testFile(tenthTest.replace("tenth", "<b>`ten`</b>")),
    });
    const { stdout } = await project.cli(["prove", "--markdown"]);
    expect(stdout).toMatch(/^## Proof\n\nProven: 1 test fails without this change/);
    expect(stdout).toContain("- `` test/discount.test.js > <b>`ten`</b> ``");
  });

  test("killed at any point, it leaves the tree as it was, and the next run clears its copy", async () => {
    const temporary = folder();
    const project = nodeShop().write(feature).withEnv({ TMPDIR: temporary.root });
    const copies = () =>
      readdirSync(temporary.root, { recursive: true }).filter((path) =>
        String(path).endsWith("cart.js"),
      );
    for (const [round, delay] of [60, 150, 300, 450, 600].entries()) {
      const before = project.write({ "src/cart.js": `${withDiscount}// ${round}` }).snapshot();
      const child = spawn(process.execPath, [peaksBin, "prove"], {
        cwd: project.root,
        env: project.env,
        stdio: "ignore",
      });
      const ended = once(child, "exit");
      await new Promise((wake) => setTimeout(wake, delay));
      child.kill("SIGKILL");
      await ended;
      // The run's own process is named by its pid, and every other round kills that too.
      if (round % 2)
        await project.shell(
          `kill -9 $(ls ${temporary.root}/*/.peaks/_runtime/runs/*.running | sed -n 's/-.*@.*//p')`,
        );
      expect(await proof(project)).toEqual(proven);
      expect(project.snapshot()).toEqual(before);
      await vi.waitFor(() => expect(copies()).toEqual([]));
    }
  });
});
