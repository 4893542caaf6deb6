import { type Project, repository } from "@peaks/testkit";
import { expect, test } from "vitest";
import { classifier, fileClassOf } from "../src/classes.js";
import { afterRun, snapshotOf } from "../src/code/after-run.js";
import { readTree } from "../src/code/tree.js";
import type { Base } from "../src/own/base.js";
import { readOwnChange } from "../src/own/own-change.js";
import { takeBase } from "../src/own/take-base.js";

const examples = {
  source:
    "src/a.ts main.go lib/x.rb docs/app.js src/locales/en.json src/app/app.config.ts src/words.txt Contest.java latest.py src/spec/parser.ts styles.css src/license.ts bin/deploy qa-server.js src/main/java/SpeedTest.java src/ab-test.ts app/fixtures/load.py",
  test: "a.test.tsx src/__tests__/a.js tests/it.rs x_test.go test_x.py src/test/java/A.java CartTest.kt spec/a_spec.rb test/fixtures/a.md e2e/a.ts",
  config:
    "package.json web/tsconfig.app.json vite.config.ts .github/workflows/ci.yml Dockerfile go.mod requirements-dev.txt .env.example .gitignore Makefile pom.xml src/main/resources/application.yml .peaks/config.json CMakeLists.txt",
  lockfile: "package-lock.json web/pnpm-lock.yaml yarn.lock Cargo.lock go.sum uv.lock",
  docs: "README.md tests/README.md docs/guide.rst docs/img/a.png LICENSE notes.txt 说明.md",
};

test.each(Object.entries(examples))("%s", (name, paths) => {
  expect(paths.split(" ").filter((path) => fileClassOf(path) !== name)).toEqual([]);
});

test("a project's globs come first", async () => {
  const classOf = await classifier({ source: ["prompts"], docs: ["site/**", "prompts/*.md"] });
  expect(["prompts/a.md", "site/app.js", "b.js"].map(classOf)).toEqual([
    "source",
    "docs",
    "source",
  ]);
});

const changed = (project: Project, base: Base) =>
  readOwnChange(readTree(project), { base, recorded: [], since: 0 }).files.map(({ path }) => path);

test("workflow files, what peaks installs and tools' litter are no change", async () => {
  const project = repository({ "node_modules/vendored.js": "1" });
  const base = takeBase(readTree(project));
  const quiet =
    ".peaks/memory/a.md .work/g/WD-01.md .gse/status.yaml openspec/a.md .claude/skills/peaks-qa/SKILL.md a/__pycache__/x.pyc node_modules/new.js";
  const loud = [".claude/skills/mine/SKILL.md", ".peaks/config.json", "node_modules/vendored.js"];
  project.write(Object.fromEntries([...quiet.split(" "), ...loud].map((path) => [path, "2"])));
  for (const _ of ["uncommitted", "committed"]) {
    expect(changed(project, base)).toEqual(loud);
    project.commit();
  }
});

test.each([
  ["golden.txt", true],
  ["stamp", false],
  ["dist/bundle.js", false],
])("%s, made by a run, counts once someone edits it: %s", async (path, counts) => {
  const project = repository();
  const before = readTree(project);
  const base = takeBase(before);
  const snapshot = snapshotOf(before);
  project.write({ [path]: "1" });
  const made = (await afterRun(project, snapshot)).litter.map((file) => file.path);
  expect([made, changed(project, base)]).toEqual([[path], []]);
  expect(changed(project.write({ [path]: "2" }), base)).toHaveLength(Number(counts));
});

test("of the untracked files that a run rewrites, only plain output is taken for its own", async () => {
  const [output, code] = [
    [".testcache", "junit.xml"],
    ["lib/cache/store.js", "src/cache.json"],
  ];
  const files = (text: string) =>
    Object.fromEntries([...output, ...code].map((path) => [path, text]));
  const project = repository().write(files("1"));
  const before = snapshotOf(readTree(project));
  project.write(files("2"));
  const litter = output.map((path) => ({ path }));
  expect(await afterRun(project, before)).toMatchObject({ litter, edited: code });
});

test.each(["gen.js", "src/rates.json", "src/build/index.js"])(
  "%s, which appears during a run, is source",
  async (path) => {
    const project = repository();
    const before = snapshotOf(readTree(project));
    expect(await afterRun(project.write({ [path]: "1" }), before)).toMatchObject({
      litter: [],
      appeared: [path],
    });
  },
);

test("litter that someone has written is litter again once a run overwrites it", async () => {
  const project = repository();
  const base = takeBase(readTree(project));
  for (const text of ["first run", "second run"]) {
    const before = snapshotOf(readTree(project));
    expect((await afterRun(project.write({ "out.csv": text }), before)).edited).toEqual([]);
    expect(changed(project, base)).toEqual([]);
    expect(changed(project.write({ "out.csv": "by hand" }), base)).toHaveLength(1);
  }
});
