import { fileClassOf } from "@peaks/git";
import { parseConfig } from "@peaks/runtime-fs";
import { type Files, manifest, repository } from "@peaks/testkit";
import { describe, expect, test } from "vitest";
import { workingFiles } from "../src/find/files.js";
import { findProjects } from "../src/find/projects.js";
import { buildsBefore } from "../src/select/builds.js";
import { findReferences } from "../src/select/references.js";
import { selectChecks } from "../src/select/select.js";

/** What a change to these files runs, with its builds first. A path that starts with `+` is added. */
async function selected(files: Files, ...paths: string[]) {
  const repo = repository(files);
  const projects = await findProjects(workingFiles(repo), parseConfig("{}"));
  const references = await findReferences(repo, projects);
  const changed = paths.map((typed) => {
    const path = typed.replace("+", "");
    return {
      path,
      class: fileClassOf(path),
      status: path === typed ? "modified" : "added",
    } as const;
  });
  const { checks, uncovered } = selectChecks(projects, references, changed);
  const builds = buildsBefore(
    { repo, files: workingFiles(repo), projects, references },
    checks,
    false,
  );
  return [
    ...[...builds, ...checks].map(({ name }) => name),
    ...uncovered.map(({ folder }) => `uncovered ${folder}`),
  ];
}

const tested = (name: string, more = {}, scripts = {}) =>
  manifest({ test: "node --test", ...scripts }, { name, ...more });

const workspace = (scripts = {}): Files => ({
  "package.json": manifest(scripts, { workspaces: ["packages/*"] }),
  "packages/core/package.json": tested("core"),
  "packages/api/package.json": tested("api", { dependencies: { core: "*" } }),
  "packages/web/package.json": tested("web", { devDependencies: { api: "*" } }),
  "packages/docs/package.json": tested("docs"),
});
const tests = (...names: string[]) => names.map((name) => `packages/${name}:test`);

describe("in a workspace", () => {
  test("a change runs its member's checks and those of its dependents, at any depth", async () => {
    expect(await selected(workspace(), "packages/core/a.js")).toEqual(tests("api", "core", "web"));
    expect(await selected(workspace(), "packages/web/a.js")).toEqual(tests("web"));
  });

  test.each(["../core/a.js", "core", "core/a.js"])(
    "an undeclared import of %s makes a dependent",
    async (source) => {
      const files = { ...workspace(), "packages/docs/a.js": `import "${source}";` };
      expect(await selected(files, "packages/core/a.js")).toContain("packages/docs:test");
    },
  );

  test("its settings concern every member, and so does what it shares if it has no tests itself", async () => {
    const files = { ...workspace(), "packages/docs/a.js": 'import "../../shared/a.js";' };
    for (const path of ["tsconfig.json", "testdata/a.csv"])
      expect(await selected(files, path)).toHaveLength(4);
    expect(await selected({ ...files, ...workspace({ test: "sh t" }) }, "shared/a.js")).toEqual([
      "test",
      ...tests("docs"),
    ]);
  });

  test.each(["turbo run test", "pnpm -r test", "npm test --workspaces"])(
    "%s covers them all, once",
    async (script) => {
      expect(await selected(workspace({ test: script }), "packages/core/a.js")).toEqual(["test"]);
    },
  );

  test.each(["pnpm -r --filter docs test", "turbo run e2e", "node --test test/"])(
    "%s does not",
    async (script) => {
      expect(await selected(workspace({ test: script }), "packages/web/a.js")).toEqual([
        "test",
        ...tests("web"),
      ]);
    },
  );

  test("pnpm's list of members is read, with what it leaves out", async () => {
    const files = {
      ...workspace(),
      "package.json": manifest({ test: "pnpm -r test" }),
      "pnpm-workspace.yaml": "packages:\n  - 'packages/*'\n  - '!packages/docs'\n",
    };
    expect(await selected(files, "packages/web/a.js")).toEqual(["test"]);
    expect(await selected(files, "packages/docs/a.js")).toEqual(tests("docs"));
  });

  test("members whose ignored output is imported are built first, in order", async () => {
    const built = (name: string, dependencies = {}) =>
      tested(name, { main: "dist/index.js", dependencies }, { build: "tsc" });
    const files = {
      ...workspace(),
      ".gitignore": "dist\n",
      "packages/core/package.json": built("core"),
      "packages/api/package.json": built("api", { core: "*" }),
    };
    const builds = ["packages/core:build", "packages/api:build"];
    expect(await selected(files, "packages/web/a.js")).toEqual([...builds, ...tests("web")]);
    expect(await selected({ ...files, ".gitignore": "" }, "packages/web/a.js")).toEqual(
      tests("web"),
    );
  });
});

test.each([
  ['require("../dist/cart.js")', true],
  ['require("..")', true],
  ['require("shop")', true],
  ['require("#app/cart.js")', true],
  ['require("../src/cart.js")', false],
])("a test with %s needs the build: %s", async (text, needsBuild) => {
  const files = {
    ".gitignore": "/dist/\n",
    "package.json": tested("shop", { main: "dist/cart.js" }, { build: "tsc" }),
    "test/cart.js": text,
  };
  expect(await selected(files, "src/cart.js")).toEqual(needsBuild ? ["build", "test"] : ["test"]);
});

test("projects in two languages are checked apart, and a file goes with its language", async () => {
  const files = { "go.mod": "module shop", "ui/package.json": tested("ui") };
  expect(await selected(files, "ui/app.js")).toEqual(["ui:test"]);
  expect(await selected(files, "main.go")).toEqual(["lint", "test"]);
  expect(await selected(files, "ui/embed.go")).toEqual(["lint", "test"]);
});

test("a module of a go.work is checked with those that import it", async () => {
  const files = {
    "go.work": "go 1.22\nuse (\n\t./a\n\t./b\n\t./c\n)\n",
    "a/go.mod": "module example.com/a",
    "b/go.mod": "module example.com/b",
    "b/b.go": 'import (\n\tcore "example.com/a/sub"\n)',
    "c/go.mod": "module example.com/c",
  };
  expect(await selected(files, "a/a.go")).toEqual(["a:lint", "b:lint", "a:test", "b:test"]);
});

test("a project without tests is covered only by one of its language, or one that uses it", async () => {
  const files = {
    "package.json": tested("shop"),
    "lib/package.json": "{}",
    "api/pyproject.toml": "",
  };
  expect(await selected(files, "lib/a.js")).toEqual(["test"]);
  expect(await selected(files, "api/a.py")).toEqual(["uncovered api"]);
  expect(
    await selected({ ...files, "package.json": manifest({ test: "cd api && ./t" }) }, "api/a.py"),
  ).toEqual(["test"]);
});

test("a new manifest does not take its folder away from the tests that covered it", async () => {
  const files = { "package.json": tested("shop"), "src/package.json": manifest({ test: "true" }) };
  expect(await selected(files, "+src/package.json", "src/a.js")).toEqual(["test", "src:test"]);
});

test("an example is not run for a change to what it shows", async () => {
  const files = {
    "package.json": tested("shop"),
    "examples/a/package.json": tested("a", { dependencies: { shop: "file:../.." } }),
  };
  expect(await selected(files, "index.js")).toEqual(["test"]);
});

test("Python projects side by side are tested apart, each with those that import it", async () => {
  const service = (name: string) => ({
    [`${name}/pytest.ini`]: "",
    [`${name}/tests/test_main.py`]: "",
  });
  const files = {
    "pyproject.toml": "[tool.pytest]",
    ...service("api"),
    ...service("common"),
    "api/app.py": "from common.n import N",
  };
  expect(await selected(files, "api/app.py")).toEqual(["api:test"]);
  expect(await selected(files, "common/n.py")).toEqual(["api:test", "common:test"]);
  const workspace = {
    ...files,
    "pyproject.toml": '[tool.uv.workspace]\nmembers = ["*"]\n[tool.pytest]',
  };
  expect(await selected(workspace, "pyproject.toml")).toEqual(["test", "api:test", "common:test"]);
});

test("a root runner that collects every folder runs for a package below it", async () => {
  const files = {
    "package.json": manifest({ test: "jest" }),
    "plugin/package.json": tested("plugin"),
  };
  expect(await selected(files, "plugin/a.js")).toEqual(["test", "plugin:test"]);
});
