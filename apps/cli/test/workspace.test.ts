import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { evidenceTable } from "@peaks/gates/documents";
import { folder, Project, run, shop, workspaceRoot } from "@peaks/testkit";
import { expect, test } from "vitest";

const workspace = new Project(workspaceRoot);
const folders = (parent: string) =>
  readdirSync(join(workspaceRoot, parent)).map((name) => `${parent}/${name}`);
const libraries = folders("packages");
const sourceOf = (path: string, except?: RegExp) =>
  readdirSync(join(workspaceRoot, path, "src"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !except?.test(entry.parentPath))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
    .join("\n");

test("imports point one way, as the architecture page says", () => {
  const rows = workspace.read("docs/architecture.md").matchAll(/^\| (\d+) \| `([\w-]+)`/gm);
  const layers = new Map([...rows].map(([, layer, name]) => [`@peaks/${name}`, Number(layer)]));
  const manifests = [...libraries, ...folders("apps")].map((path) =>
    JSON.parse(workspace.read(`${path}/package.json`)),
  );
  expect(manifests.map(({ name }) => name).sort()).toEqual([...layers.keys()].sort());
  const upward = manifests.flatMap(({ name, dependencies }) =>
    Object.keys(dependencies ?? {})
      .filter((other) => (layers.get(other) ?? 0) >= layers.get(name)!)
      .map((other) => `${name} imports ${other}`),
  );
  expect(upward).toEqual([]);
});

test("the rules do no I/O, and resume needs few siblings", () => {
  const needs = (name: string): string[] =>
    Object.keys(JSON.parse(workspace.read(`packages/${name}/package.json`)).dependencies ?? {})
      .filter((other) => other.startsWith("@peaks/"))
      .map((other) => other.slice("@peaks/".length))
      .flatMap((other) => [other, ...needs(other)]);
  expect(needs("gates")).toEqual(["text"]);
  expect(sourceOf("packages/gates")).not.toMatch(/"node:|process\.|Date\.now|new Date\(\)/);
  expect(new Set(needs("resume")).size).toBeLessThanOrEqual(7);
});

test.each(libraries)(
  "%s uses each dependency that it declares, and never prints or exits",
  (path) => {
    const source = sourceOf(path);
    const { dependencies = {} } = JSON.parse(workspace.read(`${path}/package.json`));
    expect(Object.keys(dependencies).filter((name) => !source.includes(`"${name}`))).toEqual([]);
    // What lies in `programs/` runs in processes of its own.
    expect(
      sourceOf(path, /programs$/).match(/process\.(argv|exit|stdout|stderr|cwd)\b/g),
    ).toBeNull();
  },
);

test.each(libraries)("the example in %s/README.md runs on the built library", async (path) => {
  const [, example = ""] = /```js\n(.*?)```/s.exec(workspace.read(`${path}/README.md`)) ?? [];
  const script = folder({ "example.mjs": example, "node_modules/.keep": "" });
  symlinkSync(join(workspaceRoot, "packages"), join(script.root, "node_modules/@peaks"));
  const project = shop().withEnv({ HOME: folder().root });
  const { status, stdout, stderr } = await run(
    process.execPath,
    [join(script.root, "example.mjs")],
    { cwd: project.root, env: project.env },
  );
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).not.toBe("");
});

test("the manual's evidence table is the one in the code", () => {
  const code = (name: string) => `\`${name}\``;
  const rows = evidenceTable.map(({ id, prefix, shared, types, form }) => {
    return `| ${[code(id), code(`${prefix}<id>.md`), shared.map(code).join(", "), types.join(", "), form].join(" | ")} |`;
  });
  expect(workspace.read("docs/file-formats.md")).toContain(rows.join("\n"));
});

test.each([
  "README.md",
  "CONTRIBUTING.md",
  ...folders("docs").filter((path) => path.endsWith(".md")),
  ...[...libraries, ...folders("apps")].flatMap(folders).filter((path) => path.endsWith(".md")),
])("the links in %s lead somewhere", (page) => {
  const anchors = (path: string) =>
    workspace
      .read(path)
      .match(/^#+ .*/gm)!
      .map((line) =>
        line
          .replace(/^#+ |[^\w -]/g, "")
          .toLowerCase()
          .replaceAll(" ", "-"),
      );
  const broken = [
    ...workspace.read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
  ].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !workspace.has(target) || (anchor && !anchors(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
