import { type Files, folder } from "@peaks/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { majorOf } from "../src/libraries/majors.js";
import { scanLibraries } from "../src/libraries/scan.js";
import { manifest, projects } from "./projects.js";

const listed = async (files: Files) =>
  (await scanLibraries(folder(files))).data.libraries.map(
    ({ name, version, major, scope }) => `${name} ${version} ${major} ${scope.slice(0, 3)}`,
  );

const formats: Record<string, [text: string, libraries: string[]]> = {
  "package.json": [
    JSON.stringify({
      dependencies: { a: "^1.2.0", e: "npm:other@4.1.0" },
      peerDependencies: { b: ">=2" },
      optionalDependencies: { c: "~3.1" },
      devDependencies: { d: "latest" },
    }),
    [
      "a ^1.2.0 1 dep",
      "e npm:other@4.1.0 4 dep",
      "b >=2 2 pee",
      "c ~3.1 3 opt",
      "d latest null dev",
    ],
  ],
  "go.mod": [
    "module x\nrequire a.io/a v1.9.1\nrequire (\n\ta.io/b/v5 v5.0.1\n\ta.io/c v1.0.0 // indirect\n)\nreplace (\n\ta.io/d v1.0.0 => ../d\n)\n",
    ["a.io/a v1.9.1 1 dep", "a.io/b/v5 v5.0.1 5 dep"],
  ],
  "Cargo.toml": [
    '[workspace.dependencies]\nserde = "1.0"\n[dependencies]\nserde.workspace = true\n[dependencies.tokio]\nversion = "1.35"\n[dev-dependencies]\ninsta = { version = "2" }\n',
    ["serde 1.0 1 dep", "tokio 1.35 1 dep", "insta 2 2 dev"],
  ],
  "pyproject.toml": [
    '[project]\ndependencies = [\n  "fastapi[all]>=0.110",\n  "rich",\n]\n[dependency-groups]\ndev = ["pytest==8.1", {include-group = "x"}]\n[tool.poetry.dependencies]\npython = "^3.11"\nhttpx = "^1.2"\n',
    ["fastapi >=0.110 0 dep", "httpx ^1.2 1 dep", "rich * null dep", "pytest 8.1 8 dev"],
  ],
  "requirements.txt": [
    '# web\n-r base.txt\nDjango==4.2.7 \\\n  --hash=sha256:ab\nnumpy >= 1.24, <2 ; python_version > "3.8"  # why\ngit+https://host.invalid/x.git\n',
    ["Django 4.2.7 4 dep", "numpy >=1.24,<2 1 dep"],
  ],
  "requirements-dev.txt": ["ruff~=1.0\n", ["ruff ~=1.0 1 dev"]],
  "setup.py": [
    'NEEDS = [\n  "flask[async]>=2",\n]\nsetup(install_requires=NEEDS)\n',
    ["flask >=2 2 dep"],
  ],
  "setup.cfg": [
    "[options]\ninstall_requires =\n    click>=8\nzip_safe = no\n",
    ["click >=8 8 dep"],
  ],
  Pipfile: ['[packages]\nflask = "==3.0"\n', ["flask ==3.0 3 dep"]],
  Gemfile: [
    'gem "rails", "~> 7.1"\ngroup :test do\n  gem "rspec"\nend\ngem "puma"\n',
    ["puma * null dep", "rails ~> 7.1 7 dep", "rspec * null dev"],
  ],
  "build.gradle.kts": [
    'dependencies {\n  implementation("a.b:c:2.1")\n  testImplementation("junit:junit:4.13")\n}\n',
    ["a.b:c 2.1 2 dep", "junit:junit 4.13 4 dev"],
  ],
  "composer.json": [
    '{"require":{"php":"^8.2","a/b":"^11.0"},"require-dev":[]}',
    ["a/b ^11.0 11 dep"],
  ],
  "mix.exs": [
    '[{:phoenix, "~> 1.7"},\n{:credo, "~> 2.0", only: :dev}]',
    ["phoenix ~> 1.7 1 dep", "credo ~> 2.0 2 dev"],
  ],
  "pubspec.yaml": [
    "environment:\n  sdk: ^3.0.0\ndependencies:\n  http: ^1.2.0\n",
    ["http ^1.2.0 1 dep"],
  ],
};

test.each(Object.entries(formats))(
  "reads %s, with a BOM and CRLF too",
  async (name, [text, libraries]) => {
    expect(await listed({ [name]: text })).toEqual(libraries);
    expect(await listed({ [name]: `\uFEFF${text.replaceAll("\n", "\r\n")}` })).toEqual(libraries);
  },
);

test("no damage to a manifest makes the scan fail", async () => {
  const project = folder();
  const whole = Object.entries(formats).map(([name, [text]]) => [name, text] as const);
  const all = [...whole, ["pnpm-workspace.yaml", projects.catalog["pnpm-workspace.yaml"]] as const];
  project.write({ "docs/package.json": "{}", "app/package.json": manifest("a@catalog:") });
  await fc.assert(
    fc.asyncProperty(fc.nat(), fc.string(), async (at, junk) => {
      for (const [name, text] of all) {
        const cut = at % text.length;
        project.write({ [name]: text.slice(0, cut) + junk + text.slice(cut + 1) });
      }
      const { libraries } = (await scanLibraries(project, { all: true })).data;
      expect(libraries.every(({ major }) => major === null || major >= 0)).toBe(true);
    }),
  );
});

test("resolves catalog and workspace versions", async () => {
  expect(await listed(projects.catalog)).toEqual([
    "antd 5.20 5 dep",
    "react ^18.3.1 18 dep",
    "@acme/ui 2.1.0 2 dep",
    "turbo 2 2 dev",
  ]);
});

test("takes an open range's major from the installed copy", async () => {
  const installed = { "node_modules/antd/package.json": '{"version":"4.24.0"}' };
  expect(await listed({ "package.json": manifest("antd@latest"), ...installed })).toEqual([
    "antd latest 4 dep",
  ]);
});

test("lists a docs site that is a workspace member, and no example that is not", async () => {
  const names = (await listed(projects.cliWithDocs)).join();
  expect(names).toContain("@docusaurus/core");
  expect(names).not.toContain("next");
});

test("flags known majors, puts them first, and counts what it cuts", async () => {
  const fill = Array.from({ length: 80 }, (_, index) => `a${index}`).join(" ");
  const project = folder({ "package.json": manifest(`${fill} antd@^4.24.0 vue@1`) });
  const { libraries, totalCount, omitted } = (await scanLibraries(project)).data;
  expect([libraries.length, omitted, totalCount]).toEqual([50, 32, 82]);
  expect(libraries[0]?.breakingChanges).toContain("Form.useForm");
  const all = (await scanLibraries(project, { all: true })).data.libraries;
  expect(all.filter((library) => library.breakingChanges)).toHaveLength(1);
});

test("a password in a dependency's URL is not printed", async () => {
  const dependencies = { a: "git+https://me:hunter2secret@host.invalid/a.git" };
  expect((await listed({ "package.json": JSON.stringify({ dependencies }) }))[0]).not.toContain(
    "hunter2",
  );
});

test.each(["file:../5", "github:a/b#1", "<3", "*", "37signals/x", "next"])(
  "%s has no major",
  (range) => {
    expect(majorOf(range)).toBeNull();
  },
);

test("a damaged config is a warning, and the libraries are still listed", async () => {
  const project = folder({ "package.json": manifest("antd@4"), ".peaks/config.json": "{," });
  const { data, warnings } = await scanLibraries(project);
  expect([data.totalCount, warnings]).toEqual([1, [expect.stringContaining("config.json")]]);
});

test("a version that no catalog has is a warning", async () => {
  const { warnings } = await scanLibraries(folder({ "package.json": manifest("antd@catalog:") }));
  expect(warnings).toEqual(["No catalog has the antd that package.json names."]);
});
