import { chmodSync } from "node:fs";
import { join } from "node:path";
import { parseConfig } from "@peaks/runtime-fs";
import {
  type Files,
  folder,
  type Project,
  manifest as packageJson,
  repository,
} from "@peaks/testkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseLcov } from "../src/coverage.js";
import { commandOf } from "../src/find/check.js";
import { define } from "../src/find/definitions.js";
import { workingFiles } from "../src/find/files.js";
import { findProjects, findSetup } from "../src/find/projects.js";

const manifest = (scripts: Record<string, string>, more = {}) => ({
  "package.json": packageJson(scripts, more),
});
const node = manifest({ test: "node --test" });

/** Each check's command, by its name. */
async function checksOf(project: Project, config?: string) {
  const projects = await findProjects(workingFiles(project), parseConfig(config));
  return Object.fromEntries(
    projects.flatMap(({ checks }) => checks.map((check) => [check.name, commandOf(check)])),
  );
}
const found = (files: Files, config?: string) => checksOf(repository(files), config);

const workflow = (steps: string, more = "on: [pull_request]") => ({
  ".github/workflows/ci.yml": `${more}\njobs:\n  ci:\n    steps:\n${steps.replace(/^/gm, "      ")}\n`,
});

test.each<[Files, string | undefined]>([
  [node, "npm run test"],
  [{ ...node, "pnpm-lock.yaml": "" }, "pnpm run test"],
  [{ ...node, "yarn.lock": "" }, "yarn run test"],
  [{ ...node, "bun.lock": "" }, "bun run test"],
  [
    { ...manifest({ test: "x" }, { packageManager: "yarn@4.0.0" }), "package-lock.json": "" },
    "yarn run test",
  ],
  [manifest({ test: 'echo "Error: no test specified" && exit 1' }), undefined],
  [{ "go.mod": "" }, "go test ./..."],
  [{ "Cargo.toml": "" }, "cargo test --workspace"],
  [{ "tests/test_a.py": "" }, "python3 -m pytest"],
  [
    { "pyproject.toml": "[tool.pytest.ini_options]", ".venv/bin/python": "" },
    ".venv/bin/python -m pytest",
  ],
  [{ "manage.py": "" }, "python3 manage.py test"],
  [{ "requirements.txt": "flask" }, undefined],
  [{ "pom.xml": "" }, "mvn -B test"],
  [{ "build.gradle.kts": "", gradlew: "" }, "sh gradlew test"],
  [{ Makefile: "all:\n\tcc\r\ncheck test: all\n\t./t" }, "make test"],
  [{ Makefile: "test := 1\nlatest:\n\tx" }, undefined],
  [{ ...node, "go.mod": "", Makefile: "test:" }, "npm run test && go test ./..."],
  [{ "pytest.toml": "" }, "python3 -m pytest"],
  [{ "pytest.toml": "", "uv.lock": "" }, "uv run python -m pytest"],
  [
    { "pyproject.toml": '[tool.poetry.group.dev.dependencies]\npytest = "*"', "poetry.lock": "" },
    "poetry run python -m pytest",
  ],
  [{ Pipfile: '[dev-packages]\npytest = "*"' }, "pipenv run python -m pytest"],
  [
    { "pyproject.toml": '\uFEFF[dependency-groups]\r\ndev = ["Pytest>=8"]\r\n' },
    "python3 -m pytest",
  ],
  [
    { "pyproject.toml": '# we may use pytest one day\n[project]\ndescription = "Like pytest"' },
    undefined,
  ],
  [{ "requirements.txt": "flask # not pytest\n# pytest\n", "setup.cfg": "# pytest" }, undefined],
  [{ "deno.json": "{}" }, "deno test"],
  [{ "deno.jsonc": '{"tasks": {"test": "deno test -A"}}' }, "deno task test"],
  [{ ...manifest({}), "bun.lock": "", "a.test.ts": "" }, "bun test"],
])("%j is tested by %s", async (files, command) => expect((await found(files)).test).toBe(command));

test("Hatch runs the tests in the environment that has them", async () => {
  const hatch = folder({ hatch: "" });
  chmodSync(join(hatch.root, "hatch"), 0o755);
  const project = repository({
    "pyproject.toml": '[tool.hatch.envs.test]\ndependencies = ["pytest"]',
  });
  expect(await checksOf(project.withEnv({ PATH: `${hatch.root}:${process.env.PATH}` }))).toEqual({
    test: "hatch run test:pytest",
  });
});

test("a workspace member uses the workspace's package manager", async () => {
  const member = repository({ "pnpm-lock.yaml": "" }).at("apps/web").write(node);
  expect((await checksOf(member)).test).toBe("pnpm run test");
});

test.each([
  ["check:type", "typecheck"],
  ["types:check", "typecheck"],
  ["type-check", "typecheck"],
  ["check:lint", "lint"],
  ["check:format", "format"],
  ["format:check", "format"],
])("a script named %s is the %s check", async (script, kind) => {
  expect(await found(manifest({ [script]: "tool" }))).toEqual({ [kind]: `npm run ${script}` });
});

test("a script that rewrites files is no check, unless it can be told not to", async () => {
  expect(
    await found(manifest({ format: "prettier --write .", lint: "biome check --write" })),
  ).toEqual({});
  expect(await found(manifest({ format: "prettier -c .", lint: "eslint . --fix" }))).toEqual({
    lint: "npm run lint -- --no-fix",
    format: "npm run format",
  });
});

test("Python's tools count where the project has settings for them", async () => {
  const pyproject = '[project]\nname = "my-shop"\n[tool.ruff]\n[tool.mypy]\nstrict = true\n';
  expect(await found({ "pyproject.toml": pyproject, "my_shop/a.py": "", "uv.lock": "" })).toEqual({
    typecheck: "uv run mypy my_shop",
    lint: "uv run ruff check .",
  });
});

describe("the CI", () => {
  test("says which scripts count, but gives none that builds, deploys or rewrites", async () => {
    const scripts = {
      verify: "npm run style && npm run build",
      style: "eslint .",
      lint: "old",
      fmt: "prettier -w .",
    };
    const steps =
      "- run: npm ci\n- run: npm run verify && npm run fmt\n- run: |\n    npx tsc --noEmit\n    npm run deploy";
    expect(
      await found({
        ...manifest({ ...scripts, deploy: "eslint . && ship", build: "tsc" }),
        ...workflow(steps),
      }),
    ).toEqual({
      build: "npm run build",
      typecheck: "npx tsc --noEmit",
      lint: "npm run style",
    });
  });

  test("gives each tool's flags, in the folder where it runs them", async () => {
    const steps = [
      "- run: cargo clippy --all-targets -- -D warnings\n- run: cargo fmt --all -- --check\n- run: cargo fmt",
      "- run: uv run --frozen mypy app\n  working-directory: api\n- run: cd api && ruff check --fix .",
      "- run: ruff format --check $FOLDER\n  working-directory: api",
      "- run: pylint app\n  working-directory: api\n  continue-on-error: true",
    ];
    expect(
      await found({ "Cargo.toml": "", "api/pyproject.toml": "", ...workflow(steps.join("\n")) }),
    ).toEqual({
      lint: "cargo clippy --all-targets -- -D warnings",
      format: "cargo fmt --all -- --check",
      test: "cargo test --workspace",
      "api:typecheck": "mypy app",
    });
  });

  test("runs a script once, though it also runs one that holds it", async () => {
    const scripts = {
      lint: "npm run lint:typescript && npm run lint:prettier",
      "lint:typescript": "eslint *.ts",
      "lint:prettier": "prettier -c .",
    };
    expect(await found({ ...manifest(scripts), ...workflow("- run: npm run lint") })).toEqual({
      lint: "npm run lint",
    });
  });

  test("may run make's rules, plain tsc, or a tool that it aims at a folder", async () => {
    const files = {
      "go.mod": "",
      Makefile: "lint:\n\tstaticcheck\ntest:\n\tTZ=UTC go test\n",
      "my ui/package.json": "{}",
      "my ui/tsconfig.json": '{"compilerOptions": {"noEmit": true}}',
      "api/pyproject.toml": "",
      ...workflow(
        '- run: make lint && make test\n- run: ruff format --check api\n- run: cd "my ui" && npx tsc',
      ),
    };
    expect(await found(files)).toEqual({
      lint: "go vet ./... && make lint",
      test: "make test",
      "api:format": "ruff format --check .",
      "my ui:typecheck": "npx tsc --noEmit",
    });
  });

  test("may call a tool directly, or through tox", async () => {
    const files = {
      ...node,
      "yarn.lock": "",
      "tox.ini":
        "[testenv]\ncommands =\n    types: mypy {posargs:src}\n    sphinx-build docs {envtmpdir}\n",
      ...workflow("- run: yarn run eslint src test\n- run: tox -e types"),
    };
    expect(await found(files)).toEqual({
      typecheck: "mypy src",
      lint: "yarn eslint src test",
      test: "yarn run test",
    });
  });

  test.each([workflow("- run: cargo clippy", "on: release"), workflow("- run: [cargo clippy")])(
    "has no say where it guards no change, or cannot be read",
    async (files) =>
      expect(await found({ "Cargo.toml": "", ...files })).toEqual({
        test: "cargo test --workspace",
      }),
  );
});

describe("a folder with a manifest", () => {
  test("is a project, unless it is test data or copied code", async () => {
    const inner = (path: string) => ({ [`${path}/package.json`]: node["package.json"] });
    const files = {
      "go.mod": "",
      ...inner("ui"),
      ...inner("test/fixtures/app"),
      ...inner("vendor/x"),
      "api/pytest.ini": "",
    };
    expect(await found(files)).toEqual({
      lint: "go vet ./...",
      test: "go test ./...",
      "api:test": "python3 -m pytest",
      "ui:test": "npm run test",
    });
  });

  test("has no checks of its own where the build around it has it as a module", async () => {
    const files = {
      "Cargo.toml": '[workspace]\nmembers = ["core"]\nexclude = ["fuzz"]\n',
      "core/Cargo.toml": "",
      "fuzz/Cargo.toml": "",
      "jvm/pom.xml": "<module>a</module>",
      "jvm/a/pom.xml": "",
      "app/settings.gradle": "",
      "app/b/build.gradle": "",
    };
    expect(Object.keys(await found(files))).toEqual(["test", "app:test", "fuzz:test", "jvm:test"]);
  });
});

test("a checks key turns detection off, and projects sets one folder's checks", async () => {
  const files = { ...node, "ui/package.json": node["package.json"], "api/main.rb": "" };
  expect(await found(files, '{"checks": {"lint": "x", "test": " "}}')).toEqual({ lint: "x" });
  expect(await found(files, '{"projects": {"./api/": {"Test": "rake"}}}')).toEqual({
    test: "npm run test",
    "ui:test": "npm run test",
    "api:test": "rake",
  });
  await expect(found(files, '{"projects": {"apu": {}}}')).rejects.toThrow("apu is no folder");
});

test.each<[Files, string | undefined]>([
  [node, undefined],
  [{ ...node, "package-lock.json": "" }, "npm ci"],
  [
    { ...node, "pnpm-lock.yaml": "", "api/pyproject.toml": "", "api/uv.lock": "" },
    "pnpm install --frozen-lockfile && (cd api && uv sync --frozen)",
  ],
  [{ ...node, "yarn.lock": "", ".yarnrc.yml": "" }, "yarn install --immutable"],
])("%j is set up by %s", async (files, command) => {
  const project = workingFiles(repository(files));
  expect(await findSetup(project, parseConfig("{}"))).toBe(command);
  expect(await findSetup(project, parseConfig('{"setup": "make deps"}'))).toBe("make deps");
});

test("a check's definition holds the scripts behind it, and no others", () => {
  const files = {
    ...manifest({ pretest: "gen", test: "make unit", build: "tsc" }),
    Makefile: "unit:\n\t./t",
  };
  expect(define(workingFiles(folder(files)), "npm test")).toBe(
    "npm test (make unit: unit:\n\t./t; pretest: gen; test: make unit)",
  );
});

test("a Deno task is defined by what it runs, not by the settings of the same name", () => {
  const config = '{ "test": { "include": ["src/"] }, "tasks": { "test": "deno test -A" } }';
  expect(define(workingFiles(folder({ "deno.json": config })), "deno task test")).toBe(
    'deno task test (deno test: "deno test -A")',
  );
});

test("lcov is counted from its lines", () => {
  expect(
    parseLcov("TN:\r\nSF:a b.js\r\nDA:1,3\r\nDA:2,0\r\nLF:9\r\nLH:9\r\nend_of_record\r\n"),
  ).toEqual({ "a b.js": [1, 2] });
});

test("no lcov report or Makefile crashes its reader, and no file has more lines covered than it has", () => {
  const empty = workingFiles(folder());
  const pieces = [
    "SF:a",
    "DA:1,",
    "0",
    "7",
    "end_of_record",
    "\n",
    "\r\n",
    "\t",
    "test:",
    "T = ",
    "$(T)",
    "make ",
    "test",
  ];
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40, size: "max" }),
      (text) => {
        for (const [covered, total] of Object.values(parseLcov(text)))
          expect(covered).toBeLessThanOrEqual(total);
        const files = {
          ...empty,
          read: (path: string) => (path === "Makefile" ? text : undefined),
        };
        expect(define(files, "make test")).toMatch(/^make test/);
      },
    ),
  );
});
