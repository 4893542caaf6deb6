import { parseConfig } from "@peaks/runtime-fs";
import { type Files, folder, repository } from "@peaks/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseLcov } from "../src/coverage.js";
import { defineChecks } from "../src/definitions.js";
import { findChecks } from "../src/detect.js";
import { workingFiles } from "../src/files.js";

const manifest = (scripts: object, more = {}) => ({
  "package.json": JSON.stringify({ scripts, ...more }),
});
const node = manifest({ test: "node --test" });
const found = (files: Files, config?: string) =>
  findChecks(workingFiles(folder(files).root), parseConfig(config));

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
])("%j is tested by %s", (files, command) => expect(found(files).test).toBe(command));

test("a workspace member uses the workspace's package manager", () => {
  const member = repository({ "pnpm-lock.yaml": "" }).at("apps/web").write(node);
  expect(findChecks(workingFiles(member.root), parseConfig("{}")).test).toBe("pnpm run test");
});

test("vitest and jest get a changed-only run, unless the script does more", () => {
  expect(found(manifest({ test: "vitest", lint: "x", "type-check": "tsc" }))).toEqual({
    typecheck: "npm run type-check",
    lint: "npm run lint",
    test: "npm run test",
    testChanged: "npm run test -- --changed {base} --passWithNoTests",
  });
  expect(found({ ...manifest({ test: "jest -i" }), "yarn.lock": "" }).testChanged).toContain(
    "yarn run test --changedSince={base}",
  );
  expect(found(manifest({ test: "vitest run && tsd" })).testChanged).toBeUndefined();
});

test("a checks key turns detection off", () => {
  expect(found(node, '{"checks": {"lint": "x", "test": " "}}')).toEqual({ lint: "x" });
});

test("a check's definition holds the scripts behind it, and no others", () => {
  const files = {
    ...manifest({ pretest: "gen", test: "make unit", build: "tsc" }),
    Makefile: "unit:\n\t./t",
  };
  expect(defineChecks(workingFiles(folder(files).root), { test: "npm test" })).toEqual({
    test: "npm test (make unit: unit:\n\t./t; pretest: gen; test: make unit)",
  });
});

test("lcov is counted from its lines", () => {
  expect(
    parseLcov("TN:\r\nSF:a b.js\r\nDA:1,3\r\nDA:2,0\r\nLF:9\r\nLH:9\r\nend_of_record\r\n"),
  ).toEqual({ "a b.js": [1, 2] });
});

test("no lcov report or Makefile crashes its reader, and no file has more lines covered than it has", () => {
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
          read: (path: string) => (path === "Makefile" ? text : undefined),
          has: () => false,
          list: () => [],
          ancestors: [""],
        };
        expect(defineChecks(files, { test: "make test" }).test).toMatch(/^make test/);
      },
    ),
  );
});
