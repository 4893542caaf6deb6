import { type Files, folder } from "@peaks/testkit";
import { describe, expect, test } from "vitest";
import { profileOf } from "../src/stack/profile.js";
import { areas, tools } from "../src/stack/tools.js";
import { surveyProject } from "../src/survey.js";
import { describeItems } from "../src/text.js";
import { manifest, many, projects } from "./projects.js";

const scan = async (files: Files) => (await profileOf(surveyProject(folder(files)))).scan;
const app = (runtime: string, files: Files = {}) =>
  scan({ "package.json": manifest(`react@18 ${runtime}`), ...files });

test.each([
  ["umi", "Umi 4 (config/config.ts)|antd 5, Ant Design Pro 2|Less||Umi 4|ahooks 3"],
  ["next", "Next.js 15 (next.config.mjs)|shadcn/ui 1|Tailwind 4||Next.js file routes 15|"],
  ["vue2", "Vue CLI 4 (vue.config.js)|Element UI 2||Vuex 3|vue-router 3|"],
  [
    "catalog",
    "Vite (apps/web/vite.config.ts)|antd 5, in-house @acme/ui 2 (packages/ui/src/index.ts)||||",
  ],
  ["expressRoot", "Create React App 5|||||"],
  ["cliWithDocs", "|||||"],
] as const)("the stack of %s", async (name, stack) => {
  const found = await scan(projects[name]);
  expect(areas.map((area) => describeItems(found[area])).join("|")).toBe(stack);
  expect(found).toMatchObject({ conflicts: [], mixedBuild: false });
});

const rows = areas.flatMap((area) =>
  tools[area].flatMap(({ name, packages }) => packages.map((id) => [id, name, area] as const)),
);

test.each(rows)("%s shows %s, and a name like it does not", async (id, name, area) => {
  expect((await app(`${id}@^7.1.0`))[area]).toMatchObject([{ name, package: id, major: 7 }]);
  expect((await app(`${id}-extra not-${id.replace("@", "")} @types/${id}`))[area]).toEqual([]);
});

test("files and configs show a tool without its package", async () => {
  expect(describeItems((await app("", { "a.module.scss": "" })).css)).toBe("Sass, CSS Modules");
  expect((await app("", { "module.css": "", "examples/a.less": "" })).css).toEqual([]);
  expect((await app("", { ".umirc.ts": "" })).buildTools).toMatchObject([{ name: "Umi" }]);
  expect((await app("", { "config/config.ts": "" })).buildTools).toEqual([]);
});

test("shadcn/ui needs both Tailwind and Radix", async () => {
  expect((await app("@radix-ui/react-dialog")).componentLibraries).toEqual([]);
  expect((await app("tailwindcss @radix-ui/react-icons")).componentLibraries).toEqual([]);
});

test("a kit in a private scope is in-house, and one in a public scope is not", async () => {
  const npmrc = { ".npmrc": "@corp:registry=https://registry.invalid/" };
  const kits = await app("@corp/design-react@3 @corp/auth @vitest/ui @other/ui-helpers", npmrc);
  expect(kits.componentLibraries).toMatchObject([{ package: "@corp/design-react", major: 3 }]);
});

test("a build is mixed only when its tools are independent, and custom only as a last resort", async () => {
  expect((await app("vite webpack", { "webpack.config.js": "" })).mixedBuild).toBe(true);
  expect(await app("@craco/craco react-scripts webpack")).toMatchObject({
    mixedBuild: false,
    buildTools: [{ name: "craco" }, { name: "Create React App" }],
  });
  expect((await app("next vite vitest")).buildTools).toMatchObject([{ name: "Next.js" }]);
  const built = async (dev: string) =>
    (await scan({ "package.json": manifest("", dev, { scripts: { build: "node make.js" } }) }))
      .buildTools;
  expect(await built("")).toEqual([{ name: "custom", config: "node make.js" }]);
  expect(await built("gulp")).toMatchObject([{ name: "Gulp" }]);
});

test.each<[string, Files, string[]]>([
  ["antd tailwindcss", {}, ["tailwind-preflight"]],
  ["antd tailwindcss", { "tailwind.config.js": "// preflight: false" }, ["tailwind-preflight"]],
  ["antd tailwindcss", { "tailwind.config.js": "x = { corePlugins: { preflight: false } }" }, []],
  ["antd tailwindcss", { "app.css": '@import "tailwindcss/utilities.css";' }, []],
  ["@emotion/react styled-components", {}, ["two-css-in-js"]],
  ["@mui/material @emotion/react @emotion/styled", {}, []],
  ["antd @mui/material", {}, ["two-component-libraries"]],
  ["antd", { "admin/package.json": manifest("react @mui/material") }, []],
])("conflicts of %s %j", async (runtime, files, kinds) => {
  expect((await app(runtime, files)).conflicts.map(({ kind }) => kind)).toEqual(kinds);
});

describe("legacy signals", () => {
  const hocs = (from: string, calls: number) =>
    `import { connect as c } from "${from}";\n${"c(a)(B);\n".repeat(calls)}`;
  const cases: [signal: string, fires: string, count: number, nearMiss: string][] = [
    [
      "class-components",
      "class A extends Component<P> {}\nexport default class extends React.PureComponent {}",
      2,
      "interface P extends ComponentProps<'a'> {}\nclass B extends ComponentBase {}\n// class C extends Component {}",
    ],
    ["moment", 'import m from "moment/locale/de";', 1, 'import m from "momentum"; // a moment'],
    ["enzyme", 'const e = require("enzyme");', 1, 'import e from "./enzyme";'],
    ["redux-saga", 'import { put } from "redux-saga/effects";', 1, 'import s from "redux-sagas";'],
    [
      "redux-thunk",
      'import t from "redux-thunk";',
      1,
      'import { createAsyncThunk } from "@reduxjs/toolkit";',
    ],
    ["hoc-heavy", hocs("react-redux", 5), 5, hocs("react-redux", 4)],
    ["hoc-heavy", hocs("react-redux", 6), 6, hocs("mongoose", 9)],
    ["legacy-lifecycle", "UNSAFE_componentWillMount() {}", 1, "componentWillUnmount() {}"],
    ["jquery", "$(document).ready(go);", 1, 'import q from "jquery-free";'],
    ["backbone", "Backbone.View.extend({});", 1, 'const backbone = "spine";'],
    [
      "inline-styles",
      "<a style={{}} />".repeat(50),
      50,
      `${"<a style={{}} />".repeat(49)}<a data-style={{}} />`,
    ],
  ];

  test.each(cases)(
    "%s fires, and its near miss does not",
    async (signal, fires, count, nearMiss) => {
      expect((await app("", { "src/a.tsx": fires })).legacy).toEqual([{ signal, count }]);
      expect((await app("", { "src/a.tsx": nearMiss, "examples/b.tsx": fires })).legacy).toEqual(
        [],
      );
    },
  );

  test("a declared library fires, and counts the files that import it", async () => {
    expect((await app("moment enzyme", many("a#.test.js", 'import "enzyme";', 3))).legacy).toEqual([
      { signal: "moment", count: 1 },
      { signal: "enzyme", count: 3 },
    ]);
  });

  test("vue2 goes by the major", async () => {
    expect((await scan(projects.vue2)).legacy).toEqual([{ signal: "vue2", count: 24 }]);
    expect((await scan({ "package.json": manifest("vue@^3.2.0") })).legacy).toEqual([]);
  });

  test("a file too large to read is named", async () => {
    const project = folder({ "huge.js": "x".repeat(6_000_000) });
    expect((await profileOf(surveyProject(project))).warnings.join()).toContain("huge.js");
  });
});
