import { type Files, folder } from "@peaks/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scanExistingSystem } from "../src/system/scan.js";
import { many, projects } from "./projects.js";

const scan = (files: Files) => scanExistingSystem(folder(files)).data;
const pairs = (tokens: { name: string; value: string }[]) =>
  tokens.map((it) => `${it.name}=${it.value}`);

test("finds tokens in Less, Sass, CSS and theme configs", () => {
  const { visualTokens, inconsistencies } = scan({
    "a/vars.less":
      "// @old: #000;\n@brand: #1890ff;\n@padding-md: 16px;\n@media (min-width: 1px) {}",
    "b/_vars.scss": "$font-size-base: 14px !default;\n$z-index: 10;",
    "c/global.css": ":root { --radius: 0.5rem; --ink: 222 47% 11% }\n.dark { --ink: 0 0% 98%; }",
    "tailwind.config.js":
      'module.exports = { content: ["./a"], theme: { extend: { colors: { sea: { 500: "#0af" } }, spacing: { 18: "4.5rem" }, fontFamily: { sans: ["Inter", "serif"] } } } };',
    "src/theme.ts": "export const theme = { token: { borderRadius: 6 } };",
    "dist/site.css": ":root { --built: #fff; }",
  });
  expect(pairs(visualTokens.colors)).toEqual([
    "colors.sea.500=#0af",
    "@brand=#1890ff",
    "--ink=222 47% 11%",
  ]);
  expect(pairs(visualTokens.spacing)).toEqual(["spacing.18=4.5rem", "@padding-md=16px"]);
  expect(pairs(visualTokens.typography)).toEqual(["fontFamily.sans=Inter", "$font-size-base=14px"]);
  expect(pairs(visualTokens.radii)).toEqual(["--radius=0.5rem", "borderRadius=6"]);
  expect(visualTokens.sources).toHaveLength(5);
  expect(inconsistencies).toEqual([]);
});

test("reports a token with two values, and mixed file names", () => {
  expect(scan({ ...projects.umi, ...many("src/pages/user-list#.tsx") }).inconsistencies).toEqual([
    "The component files are named in several styles: 24 PascalCase, 24 kebab-case.",
    "primary-color is #1677ff in config/config.ts, #1890ff in src/global.less.",
  ]);
});

test("finds the naming and the folders", () => {
  const { conventions } = scan({
    "web/components/cart/CartRow.tsx": "",
    "web/services/orderApi.ts": "",
    "web/hooks/useCart.ts": "",
    "tests/unit/cart.test.ts": "",
  });
  expect(conventions).toMatchObject({
    fileNaming: "camelCase",
    componentNaming: "PascalCase",
    componentFolders: ["web/components"],
    serviceFolders: ["web/services"],
    hookFolders: ["web/hooks"],
    testFolders: ["tests"],
    testsBesideCode: false,
  });
});

test("long lists are cut and counted", () => {
  const colours = Array.from({ length: 500 }, (_, index) => `@c${index}: #fff;`).join("\n");
  const { visualTokens, omitted } = scan({ "vars.less": colours });
  expect([visualTokens.colors.length, omitted.colors]).toEqual([12, 488]);
});

test("any stylesheet or theme gives an answer, and no colour that it lacks", () => {
  const piece = fc.constantFrom(
    ..."@a $color --gap : ; { } ( ) #fff 4px , ' /* */ // colors theme \n".split(" "),
  );
  const project = folder();
  fc.assert(
    fc.property(fc.array(piece, { size: "medium" }), (pieces) => {
      const text = pieces.join("");
      project.write({ "a.less": text, "b.scss": text, "c.css": text, "tailwind.config.js": text });
      const { colors } = scanExistingSystem(project).data.visualTokens;
      if (!text.includes("#fff")) expect(pairs(colors).join()).not.toContain("#");
    }),
  );
});
