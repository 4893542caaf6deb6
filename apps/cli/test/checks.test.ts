import { execFileSync } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import {
  Agent,
  type Envelope,
  type Files,
  folder,
  manifest,
  type Project,
  peaksBin,
  repository,
  runnerProject,
  shop,
  testWith,
} from "@peaks/testkit";
import { describe, expect, test } from "vitest";

const cart = "exports.total = () => 1;\n";
const cartTest = (from = "../src/cart.js") =>
  `require("node:test")("totals", () => require("node:assert").equal(require("${from}").total(), 1));\n`;
const nodeFiles: Files = {
  "package.json": manifest({ test: "node --test" }),
  "src/cart.js": cart,
  "test/cart.test.js": cartTest(),
};
const broken = { "src/cart.js": cart.replace("1", "2") };
const pythonFiles = (under = ""): Files => ({
  [`${under}pyproject.toml`]: '[project]\nname = "shop"\nversion = "1"\n',
  [`${under}shop/__init__.py`]: "TOTAL = 1\n",
  [`${under}tests/test_shop.py`]: "import shop\ndef test_total(): assert shop.TOTAL == 1\n",
});

/** What the tests prove is not the point here, so the items are manual. */
async function withManualItems(agent: Agent): Promise<Agent> {
  agent.work().project.edit(agent.path("prd"), /(900\.|throws\.)$/gm, "$1 (manual)");
  await agent.follow(await agent.advance());
  return agent;
}

/** An agent whose next `advance` tries the gate that runs the checks. */
async function implementing(project: Project, type = "bugfix"): Promise<Agent> {
  const agent = await Agent.start(project, "--type", type);
  return type === "bugfix" ? withManualItems(agent).then(() => agent.until("implement")) : agent;
}

/** Tries that gate with these files changed. */
async function gate(project: Project, change: Files, type?: string): Promise<Envelope> {
  const agent = await implementing(project, type);
  project.write(change);
  return agent.advance();
}

const said = ({ code, data }: Envelope): string =>
  [code, ...(data.problems ?? []).map(({ message }: { message: string }) => message)].join("\n");

describe("which checks run", () => {
  test("a chore that breaks every test is refused", async () => {
    const change = { "package.json": manifest({ test: "node --test" }, { type: "module" }) };
    expect(said(await gate(repository(nodeFiles), change, "chore"))).toMatch(
      /^CHECK_FAILED.*require is not defined/s,
    );
  });

  test("a chore needs no tests where there never were any", async () => {
    const project = repository({ "package.json": manifest({ test: "node --test" }) });
    expect(
      (await gate(project, { ".editorconfig": "root = true\n" }, "chore")).data.step.outcome,
    ).toBe("passed");
  });

  test.each([
    ["README.md", 0],
    ["src/prompt.md", 1],
  ])("a docs request that changes %s runs them %i times", async (path, times) => {
    const project = shop({ runs: "" });
    expect((await gate(project, { [path]: "Words.\n" }, "docs")).data.step.outcome).toBe("passed");
    expect(project.read("runs")).toHaveLength(times);
  });

  testWith("pytest")("a backend in another language is tested, and only that", async () => {
    const project = runnerProject({ ...nodeFiles, ...broken, ...pythonFiles("backend/") });
    const doctor = (await project.peaks("doctor")).data.checks.find(
      ({ id }: { id: string }) => id === "checks",
    );
    expect(doctor.message).toBe("test: npm run test\nbackend:test: python3 -m pytest");
    const refusal = await gate(project, { "backend/shop/__init__.py": "TOTAL = 2\n" });
    expect(said(refusal)).toMatch(
      /^CHECK_FAILED\nThe backend:test check.*\nbackend\/tests\/test_shop.py > test_total\n/,
    );
    expect(refusal.data.problems).toHaveLength(1);
  });

  test("so is a ui beside a go.mod", async () => {
    const ui = Object.fromEntries(
      Object.entries(nodeFiles).map(([path, text]) => [`ui/${path}`, text]),
    );
    const refusal = await gate(repository({ "go.mod": "module shop\n", ...ui }), {
      "ui/src/cart.js": broken["src/cart.js"],
    });
    expect(said(refusal)).toMatch(
      /^CHECK_FAILED\nThe ui:test check.*\nui\/test\/cart.test.js > totals/,
    );
  });

  test("source that no check covers is named by doctor and refused, with a way out", async () => {
    const project = repository({ ...nodeFiles, "api/Gemfile": "", "api/app.rb": "" });
    expect((await project.peaks("doctor")).warnings.join()).toContain(
      "No test command covers api/app.rb",
    );
    const agent = await (await Agent.start(project)).until("implement");
    project.write({ "api/app.rb": "puts 1\n" });
    const setting = /"projects": \{.*\}\}/.exec(said(await agent.advance()))?.[0];
    project.write({ ".peaks/config.json": `{${setting?.replace("<command>", "test -s app.rb")}}` });
    expect((await agent.advance()).data.checks).toContainEqual({
      name: "api:test",
      tests: "exit status only",
    });
  });

  test.each(["check:lint", "check:format", "check:type", "types:check"])(
    "a script named %s runs",
    async (name) => {
      const project = repository({
        ...nodeFiles,
        "package.json": manifest({ test: "node --test", [name]: "! grep -q var src/cart.js" }),
      });
      expect(said(await gate(project, { "src/cart.js": `${cart}var a;\n` }))).toContain(
        `(npm run ${name}) failed`,
      );
    },
  );

  test("a root check that ran a member's tests is not followed by the member's own", async () => {
    const project = repository({
      ".gitignore": "runs\n",
      "package.json": manifest({ test: "node --test" }, { workspaces: ["packages/*"] }),
      "packages/a/package.json": nodeFiles["package.json"]!,
      "packages/a/src/cart.js": cart,
      "packages/a/test/cart.test.js": `${cartTest()}require("node:fs").appendFileSync(__dirname + "/runs", "x");`,
    });
    const agent = await implementing(project);
    agent.source = "packages/a/src/cart.js";
    expect(await agent.finish()).toBe("passed");
    expect(project.read("packages/a/test/runs")).toBe("x");
  });

  test("the word pytest in a comment adds no check, and a misspelt setting is an error", async () => {
    const project = repository({ ...nodeFiles, "requirements.txt": "# pytest is not used\n" });
    expect((await gate(project, { "src/cart.js": `${cart}\n` })).ok).toBe(true);
    project.write({ ".peaks/config.json": '{"check": {"test": "true"}}' });
    expect((await project.peaks("advance")).message).toContain(
      '"check" is no setting. Did you mean "checks"?',
    );
  });

  testWith("prettier", "biome").each(["prettier --check .", "biome format"])(
    "%s finds no fault with peaks' own files",
    async (command) => {
      const project = runnerProject({
        ...nodeFiles,
        "package.json": manifest({ test: "node --test", "format:check": command }),
      });
      await project.shell(`${command.replace("--check", "")} --write`);
      project.commit();
      for (const id of ["first", "second"]) {
        const agent = await withManualItems(await Agent.start(project, "--id", id));
        expect(await agent.finish()).toBe("passed");
        // Biome would take the indentation out of a note's frontmatter.
        if (command.startsWith("prettier"))
          await project.ok("memory", "add", `Lesson ${id}`, "--body", "Round once.");
      }
      expect(said(await gate(project, { "src/ugly.js": "let  a=1" }))).toContain("src/ugly.js");
    },
  );

  test("replacing npm's placeholder is no changed check", async () => {
    const project = repository({
      "package.json": manifest({ test: 'echo "Error: no test specified" && exit 1' }),
    });
    expect((await gate(project, nodeFiles)).ok).toBe(true);
  });
});

describe("a run is real", () => {
  test.each(["bugfix", "chore"])("a %s that deletes every test has not passed", async (type) => {
    const project = repository(nodeFiles);
    const agent = await implementing(project, type);
    project.remove("test");
    expect(said(await agent.advance())).toContain("The test check (npm run test) ran no test.");
    if (type === "bugfix") expect((await agent.code().advance()).code).toBe("NO_TESTS_RAN");
  });

  testWith("make")(
    "make runs its test rule though a folder has that name, whatever MAKEFLAGS says",
    async () => {
      const project = repository({
        Makefile: "test:\n\t! grep BUG src/a.c\n",
        "test/a.txt": "",
        "src/a.c": "",
      });
      expect((await gate(project.withEnv({ MAKEFLAGS: "-i" }), { "src/a.c": "BUG" })).code).toBe(
        "CHECK_FAILED",
      );
    },
  );

  test.each<[string, Record<string, string>, Files]>([
    ["NPM_CONFIG_SCRIPT_SHELL", { NPM_CONFIG_SCRIPT_SHELL: "/bin/true" }, {}],
    ["npm_config_script-shell", { "npm_config_script-shell": "/bin/true" }, {}],
    ["a committed .npmrc", {}, { ".npmrc": "script-shell=/bin/true\n" }],
    ["NODE_OPTIONS", { NODE_OPTIONS: "--test-only" }, {}],
  ])("%s turns no failure into a pass", async (_, env, files) => {
    const home = folder({ ".npmrc": "script-shell=/bin/true\n" });
    const project = repository({ ...nodeFiles, ...files }).withEnv({ ...env, HOME: home.root });
    expect(said(await gate(project, broken))).toContain("test/cart.test.js > totals");
  });

  testWith("pnpm", "yarn").each<Files>([
    { "pnpm-workspace.yaml": "scriptShell: /bin/true\nverifyDepsBeforeRun: install\n" },
    { "yarn.lock": "", ".yarnrc": 'script-shell "/bin/true"\n' },
  ])("nor does %j, and nothing is installed", async (files) => {
    const project = runnerProject({ ...nodeFiles, ...files });
    expect(said(await gate(project, broken))).toContain("test/cart.test.js > totals");
    expect([project.has("node_modules"), project.has("pnpm-lock.yaml")]).toEqual([false, false]);
  });

  testWith("pytest")("nor does PYTEST_ADDOPTS", async () => {
    const project = runnerProject(pythonFiles()).withEnv({ PYTEST_ADDOPTS: "--co" });
    expect(said(await gate(project, { "shop/__init__.py": "TOTAL = 2\n" }))).toContain(
      "test_total",
    );
  });

  test("a stale dist does not pass broken source", async () => {
    const project = repository({
      ".gitignore": "dist\n",
      "package.json": manifest({ build: "rm -rf dist && cp -r src dist", test: "node --test" }),
      "src/cart.js": cart,
      "dist/cart.js": cart,
      "test/cart.test.js": cartTest("../dist/cart.js"),
    });
    expect(said(await gate(project, broken))).toContain("test/cart.test.js > totals");
  });

  testWith("go")("Go's cache does not answer for a data file that a test reads", async () => {
    const project = runnerProject({
      "go.mod": "module shop\n\ngo 1.22\n",
      "data/rate.csv": "1",
      "cart/cart_test.go": `package cart
import ("os/exec"; "testing")
func TestRate(t *testing.T) { if exec.Command("grep", "1", "../data/rate.csv").Run() != nil { t.Fail() } }
`,
    });
    await project.shell("go test ./...");
    expect(said(await gate(project, { "data/rate.csv": "2" }))).toContain(
      "cart/cart_test.go > TestRate",
    );
  });

  testWith("turbo")("nor turbo's, for an import from outside a package", async () => {
    const project = runnerProject({
      "package.json": manifest(
        { test: "turbo run test" },
        { name: "shop", workspaces: ["packages/*"], packageManager: "npm@10.0.0" },
      ),
      "turbo.json": '{"tasks": {"test": {}}}',
      "src/cart.js": cart,
      "packages/a/package.json": manifest({ test: "node --test" }, { name: "a" }),
      "packages/a/cart.test.js": cartTest("../../src/cart.js"),
    });
    expect((await project.shell("npm test")).status).toBe(0);
    expect(said(await gate(project, broken))).toContain("packages/a/cart.test.js > totals");
  });

  test("git's variables from a pre-commit hook do not reach a test's own repository", async () => {
    const own = 'cd "$(mktemp -d)" && git init -q && touch mine && git add mine && rm -rf "$PWD"';
    const project = shop({ "test/run.sh": `${own}\n` });
    (await implementing(project)).code();
    project.write({
      ".git/hooks/pre-commit": `#!/bin/sh\n"${process.execPath}" "${peaksBin}" advance\n`,
    });
    chmodSync(join(project.root, ".git/hooks/pre-commit"), 0o755);
    project.git("commit", "--all", "--message", "mine");
    expect(project.git("show", "--name-only", "--format=")).toBe("src/cart.js");
    expect((await project.ok("next")).step.id).toBe("review");
  });

  test("source that appears during a run voids it", async () => {
    const project = shop({
      "test/run.sh": "[ -f src/new.js ] || echo BUG > src/new.js\n! grep -r BUG src/cart.js",
    });
    const agent = await implementing(project);
    expect(said(await agent.code().advance())).toMatch(/proves nothing.*\nsrc\/new.js$/);
    expect((await project.ok("resume")).changedFiles).toContain("src/new.js");
  });

  test("a lockfile that a run makes is to be committed, never ignored", async () => {
    const project = shop({ "test/run.sh": "touch Cargo.lock notes.tmp" });
    const agent = await (await Agent.start(project)).until("implement");
    const { warnings } = await agent.work().advance();
    expect(warnings).toEqual([
      expect.stringMatching(/made Cargo.lock\. .*commit it\.$/),
      expect.stringMatching(/left notes.tmp\. .*gitignore\.$/),
    ]);
  });

  test("a run's litter counts as soon as someone else writes it", async () => {
    const project = shop({
      "test/run.sh": "[ -f golden.txt ] || echo 1 > golden.txt\ngrep 1 golden.txt",
    });
    const agent = await (await implementing(project)).until("review");
    expect((await project.ok("resume")).changedFiles).toEqual(["src/cart.js"]);
    project.write({ "golden.txt": "2\n" });
    expect((await project.ok("resume")).changedFiles).toContain("golden.txt");
    expect((await agent.work().advance()).code).toBe("CHECK_FAILED");
  });
});

describe("in a worktree", () => {
  function worktreeOf(main: Project): Project {
    main.git("worktree", "add", "--quiet", ".git/tree");
    return main.at(".git/tree");
  }

  testWith("pytest", "pip").each([
    ["src/", "-e"],
    ["", "-e"],
    ["src/", ""],
  ])(
    "Python imports its code from %j, after pip install %s in the main checkout",
    async (under, editable) => {
      const { "shop/__init__.py": _, ...rest } = pythonFiles();
      const main = runnerProject({
        ...rest,
        [`${under}shop/__init__.py`]: "from .total import TOTAL\n",
        [`${under}shop/total.py`]: "TOTAL = 1\n",
      });
      const install = `python3 -m venv --without-pip --system-site-packages .venv && .venv/bin/python -m pip install -q --no-index --no-build-isolation ${editable} .`;
      expect((await main.shell(install)).status).toBe(0);
      const tree = worktreeOf(main).withEnv({ PATH: `${main.root}/.venv/bin:${main.env.PATH}` });
      const agent = await implementing(tree);
      tree.remove(`${under}shop/total.py`);
      expect(said(await agent.advance())).toMatch(/^CHECK_FAILED.*No module named 'shop.total'/s);

      // With an environment of its own, the check is still the same one.
      execFileSync("python3", ["-m", "venv", "--without-pip", "--system-site-packages", ".venv"], {
        cwd: tree.root,
        env: main.env,
      });
      await tree.shell(`.venv/bin/python -m pip install -q --no-index --no-build-isolation -e .`);
      tree.write({ [`${under}shop/total.py`]: "TOTAL = 2 - 1\n" });
      expect(said(await agent.advance())).toBe("");
    },
  );

  test("workspace links that lead to the main checkout are refused", async () => {
    const main = repository({
      ".gitignore": "node_modules\n",
      "node_modules/.keep": "",
      "package.json": manifest({}, { workspaces: ["packages/*"] }),
      "packages/core/package.json": manifest({}, { name: "core" }),
      "packages/core/index.js": cart,
      "packages/app/package.json": manifest(
        { test: "node --test" },
        { dependencies: { core: "*" } },
      ),
      "packages/app/cart.test.js": cartTest("core"),
    });
    symlinkSync("../packages/core", join(main.root, "node_modules/core"));
    const refusal = await gate(worktreeOf(main), { "packages/core/index.js": "syntax error" });
    expect(said(refusal)).toContain("would test the code of another checkout");
  });
});

describe("a failure is clear", () => {
  test("one early failure among 300 KB is in the refusal, the log, resume and next", async () => {
    const noisy =
      'const test = require("node:test");\nfor (let n = 0; n < 3000; n++) test("noise " + n + "x".repeat(100), () => {});';
    const project = repository({ ...nodeFiles, "test/noise.test.js": noisy });
    const refusal = await gate(project, broken);
    const [{ message, path }] = refusal.data.problems;
    expect(message).toMatch(/\ntest\/cart.test.js > totals\n {2}AssertionError.*2 == 1/);
    expect(project.read(path)).toMatch(/lines cut\].*FAILED test\/cart.test.js > totals/s);
    for (const command of ["resume", "next"])
      expect((await project.cli([command])).stdout).toContain("test/cart.test.js > totals");
  });

  test("500 failures fit into 2 KB, and are all in the log", async () => {
    const many =
      'for (let n = 0; n < 500; n++) require("node:test")("case " + n, () => { throw Error("错".repeat(900)); });';
    const project = repository(nodeFiles);
    const refusal = await gate(project, { "test/many.test.js": many, "src/cart.js": `${cart}\n` });
    expect(Buffer.byteLength(JSON.stringify(refusal))).toBeLessThan(2048);
    expect(said(refusal)).toMatch(/case 0\n.*more, all in the log$/s);
    expect(project.read(refusal.data.problems[0].path).match(/^FAILED /gm)).toHaveLength(500);
  });

  test("a report of 100,000 tests does not swell the ledger", async () => {
    const write = `(echo '<testsuite>'; seq -f '<testcase classname="c" name="t%g"/>' 100000; echo '</testsuite>') > junit.xml`;
    const project = shop({
      ".peaks/config.json": JSON.stringify({ checks: { test: write }, testReport: "junit.xml" }),
    });
    const passed = await gate(project, { "src/cart.js": cart });
    expect(passed.data.checks).toEqual([
      { name: "test", tests: { passed: 100_000, failed: 0, skipped: 0 } },
    ]);
    expect((await project.shell("cat .peaks/_runtime/*/ledger/*.json")).stdout.length).toBeLessThan(
      6000,
    );
  });
});

describe("coverage", () => {
  const refactor = async (project: Project, scope: string): Promise<Envelope> => {
    const agent = await (
      await withManualItems(await Agent.start(project, "--type", "refactor"))
    ).until("plan");
    return agent.work({ plan: `Tidy up.\n\n## Scope\n\n- ${scope}\n` }).advance("--confirm");
  };
  const vitestFiles = {
    "package.json": manifest(
      { test: "vitest --watch" },
      { type: "module", devDependencies: { "@vitest/coverage-v8": "*" } },
    ),
    "vitest.config.js":
      'export default { test: { coverage: { reportsDirectory: "reports/cov", thresholds: { functions: 101 } } } };',
    "src/cart.js": "export const total = () => 1;\n",
    "src/unloaded.js": "export const a = 1;\nexport const b = 2;\nexport const c = 3;\n",
    "test/cart.test.js":
      'import { test } from "vitest";\nimport { total } from "../src/cart.js";\ntest("totals", () => void total());',
  };

  testWith("vitest")(
    "is found in a custom folder, in spite of watch mode and a threshold",
    async () => {
      const project = runnerProject(vitestFiles);
      const agent = new Agent(project, (await refactor(project, "src/cart.js")).data);
      expect(await agent.finish()).toBe("passed");
    },
  );

  testWith("vitest")("counts the files that no test loads", async () => {
    expect(said(await refactor(runnerProject(vitestFiles), "everything"))).toContain(
      "the project is 25%",
    );
  });

  testWith("pytest")("does not count the tests themselves", async () => {
    const files = {
      ...pythonFiles(),
      "requirements.txt": "pytest-cov\n",
      "shop/__init__.py": "TOTAL = 1\nif not TOTAL:\n    a = 1\n    b = 2\n",
    };
    expect(said(await refactor(runnerProject(files), "everything"))).toContain(
      "the project is 50%",
    );
  });
});
