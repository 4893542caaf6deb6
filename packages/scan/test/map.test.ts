import { openSession } from "@peaks/session";
import { type Files, folder, repository } from "@peaks/testkit";
import { expect, test } from "vitest";
import { ensureScanDocuments, scanProject } from "../src/documents.js";
import { syncStandards } from "../src/standards/sync.js";
import { manifest, many } from "./projects.js";

const projectsOf = async (files: Files) => (await scanProject(folder(files))).data.projects;
const graphOf = async (files: Files) =>
  (await projectsOf(files)).map(({ path, kind, dependsOn }) => `${path}: ${kind} [${dependsOn}]`);

async function rulesOf(files: Files): Promise<string> {
  const project = repository(files);
  await syncStandards(project, { apply: true });
  return project.read(".claude/rules/peaks-standards.md");
}

const scripts = { build: "vite build", lint: "eslint .", test: "vitest run" };
const shop = {
  "package.json": manifest("", "", { name: "shop" }),
  "pnpm-workspace.yaml": "packages: [apps/*, packages/*, e2e]",
  "apps/admin/package.json": manifest("react@17 antd@4 @shop/money moment", "vite@5", {
    description: "The back office",
    scripts,
  }),
  ...many("apps/admin/src/Page#.tsx", "", 4),
  "apps/store/package.json": manifest("vue@3 element-plus@2"),
  ...many("apps/store/src/cart-row#.vue"),
  "packages/money/package.json": manifest("", "", { name: "@shop/money" }),
  ...many("packages/money/src/roundDown#.ts"),
  ...many("packages/money/test/round#.test.ts"),
  "e2e/package.json": manifest("", "", { scripts: { test: "playwright test" } }),
  "api/go.mod": "module shop/api\n\ngo 1.22\n\nrequire github.com/gin-gonic/gin v1.9.1\n",
  ...many("api/order_store#.go"),
  ...many("api/order_store#_test.go"),
};

test("each project has its kind, its own stack, what it needs and its commands", async () => {
  expect(await graphOf(shop)).toEqual([
    ".: workspace []",
    "api: server []",
    "apps/admin: front end [packages/money]",
    "apps/store: front end []",
    "packages/money: library []",
    "e2e: tests []",
  ]);
  const [, api, admin] = await projectsOf(shop);
  expect(admin).toMatchObject({
    description: "The back office",
    languages: ["TypeScript"],
    stack: ["react 17", "Vite 5", "antd 4"],
    commands: { build: "pnpm run build", lint: "pnpm run lint", test: "pnpm run test" },
  });
  expect(api).toMatchObject({
    stack: ["Go 1.22", "github.com/gin-gonic/gin 1"],
    commands: { build: "go build ./...", lint: "go vet ./...", test: "go test ./..." },
  });
});

test("the standards say where each rule applies, and have a map of the packages", async () => {
  const rules = await rulesOf(shop);
  for (const line of [
    "- `apps/admin`: front end in TypeScript. The back office",
    "  - Depends on: `packages/money`",
    "- In `apps/store`: Take components from Element Plus 2. Add no other component library.",
    "- Name Go files in snake_case.",
    "- Name TypeScript files in camelCase.",
    "- Name component files in kebab-case. In `apps/admin`: in PascalCase.",
    "- Put Go tests beside the code.",
    "- Put TypeScript tests in the project's `test`.",
    "  - In `apps/admin`: moment",
  ])
    expect(rules.split("\n")).toContain(line);
  expect(rules).toMatch(/^- In `apps\/admin`: Take components from antd 4\./m);
});

test("a section with nothing to say is left out", async () => {
  const project = repository({ "go.mod": "module x", ...many("order_store#.go") });
  const { writtenFiles = [] } = (await scanProject(project, { apply: true })).data;
  const headings = writtenFiles.map((path) => project.read(path).match(/(?<=^## ).*/gm));
  expect(headings).toEqual([["Archetype", "Project mode", "Projects"], ["Conventions"]]);
});

const crate = (name: string, rest = "") => `[package]\nname = "${name}"\n${rest}`;
const pom = (name: string, rest = "") =>
  `<project><parent><artifactId>top</artifactId></parent><artifactId>${name}</artifactId>${rest}</project>`;

test.each<[string, Files]>([
  [
    "Cargo",
    {
      "a/Cargo.toml": crate("a", '[dependencies]\nb = { path = "../b" }\nc = "1"'),
      "b/Cargo.toml": crate("b"),
      "c/Cargo.toml": crate("c"),
    },
  ],
  [
    "a Cargo workspace",
    {
      "a/Cargo.toml": crate("a", "[dependencies]\nb.workspace = true"),
      "b/Cargo.toml": crate("b"),
    },
  ],
  [
    "a renamed crate",
    {
      "a/Cargo.toml": crate("a", '[dependencies.other]\npackage = "b"\npath = "../b"'),
      "b/Cargo.toml": crate("b"),
    },
  ],
  ["Go", { "a/go.mod": "module x/a\nrequire x/b v0.0.0", "b/go.mod": "module x/b" }],
  [
    "Python, whatever an npm package is called",
    {
      "a/pyproject.toml": '[project]\nname = "a"\ndependencies = ["Shop_Core>=1"]',
      "b/pyproject.toml": '[project]\nname = "shop-core"',
      "c/package.json": '{"name":"shop-core"}',
    },
  ],
  [
    "Maven",
    {
      "a/pom.xml": pom("a", "<dependency><artifactId>bee</artifactId></dependency>"),
      "b/pom.xml": pom("bee"),
    },
  ],
  [
    "Gradle",
    {
      "settings.gradle": "",
      "a/build.gradle": 'api project(":b")',
      "b/build.gradle": "",
      "a/A.java": "",
      "b/B.java": "",
    },
  ],
])("siblings are found in %s", async (_, files) => {
  const needs = (await projectsOf(files)).flatMap(({ path, dependsOn }) =>
    dependsOn.map((to) => `${path} ${to}`),
  );
  expect(needs).toEqual(["a b"]);
  const onWindows = Object.entries(files).map(([path, text]) => [
    path,
    `\uFEFF${text}`.replaceAll("\n", "\r\n"),
  ]);
  expect(await graphOf(Object.fromEntries(onWindows))).toEqual(await graphOf(files));
});

test("stated checks are the commands, and hide no project", async () => {
  const config = JSON.stringify({ checks: { test: "make check" } });
  const projects = await projectsOf({ ...shop, ".peaks/config.json": config });
  expect([projects[0]?.commands, projects.length]).toEqual([{ test: "make check" }, 6]);
});

test("of many projects, the apps and the most needed are shown, and the rest are counted", async () => {
  const files = {
    ...many("libs/p#/package.json", manifest("z-core"), 30),
    ...many("libs/p#/index.js", "", 30),
    "z/core/package.json": manifest("", "", { name: "z-core" }),
    "z/web/package.json": manifest("react", "", { name: "web" }),
  };
  const { projects, omitted } = (await scanProject(folder(files))).data;
  expect(projects.slice(0, 2).map(({ path }) => path)).toEqual(["z/web", "z/core"]);
  expect([projects.length, omitted.projects]).toEqual([15, 17]);
  expect(await rulesOf(files)).toMatch(/^ {2}- In `libs`: p20, .*p9$/m);
});

test("a description stays one line of text, without its secrets", async () => {
  const description = `x\n<!-- peaks-standards:end -->\n## Mine ghp_${"a1".repeat(18)}`;
  const rules = await rulesOf({ "package.json": manifest("", "", { name: "x", description }) });
  expect(rules.match(/^<!--|^## Mine|a1a1/gm)).toEqual(["<!--", "<!--"]);
});

test("a broken root manifest is one warning", async () => {
  const { warnings } = await scanProject(
    folder({ "package.json": "{,", "go.mod": "module x", "x.go": "" }),
  );
  expect(warnings?.filter((warning) => warning.includes("damaged"))).toHaveLength(1);
});

test("the scan that starts a request says when it searched only some of the files", async () => {
  const legacy = "class A extends React.Component {}";
  const project = repository({
    "package.json": manifest("react"),
    ...many("src/A#.jsx", legacy, 1000),
  });
  const { data } = await ensureScanDocuments(project, (await openSession(project, {})).session);
  expect(project.read(data.path)).toContain(
    "- class-components: 500\n- 500 of 1000 files were searched.",
  );
  expect((await scanProject(project)).data.legacy).toEqual([
    { signal: "class-components", count: 1000 },
  ]);
});
