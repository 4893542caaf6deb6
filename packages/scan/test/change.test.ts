import { folder } from "@peaks/testkit";
import { expect, test } from "vitest";
import { addedConflicts } from "../src/change/added-conflicts.js";
import { notesForFiles } from "../src/change/review-notes.js";
import { manifest, projects } from "./projects.js";

test.each([
  ["antd", "antd @mui/material", 1],
  ["antd", "antd tailwindcss", 1],
  ["", "vant naive-ui", 1],
  ["", "antd", 0],
  ["antd", "@mui/material", 0],
  ["antd", "antd @ant-design/pro-table @ant-design/icons", 0],
  ["antd @mui/material tailwindcss", "antd @mui/material tailwindcss dayjs", 0],
  ["@mui/material", "@mui/material tailwindcss", 0],
])("from [%s] to [%s] adds %i conflicts", (before, after, count) => {
  const change = { path: "package.json", before: manifest(before), after: manifest(after) };
  expect(addedConflicts([change])).toHaveLength(count);
});

test("a moved app, an example and a broken manifest add none", () => {
  const mixed = manifest("antd @mui/material", "", { name: "web" });
  const changes = [
    { path: "web/package.json", before: mixed },
    { path: "apps/web/package.json", after: mixed },
    { path: "examples/both/package.json", after: manifest("vant naive-ui") },
    { path: "package.json", before: "{", after: mixed },
  ];
  expect(addedConflicts(changes)).toEqual([]);
});

test("notes follow the imports, at the major that the file's own package has", async () => {
  const project = folder(projects.catalog).write({
    "apps/web/src/a.tsx": 'import { Modal } from "antd/es/modal";\n// import "react";',
    "apps/old/package.json": manifest("antd@^3.26.0"),
    "apps/old/b.js": 'const antd = require("antd");',
    "apps/old/c.js": 'import x from "antd-extra";',
  });
  const notes = (...paths: string[]) => notesForFiles(project.root, paths);
  expect(await notes("apps/web/src/a.tsx")).toEqual([expect.stringMatching(/^antd 5: /)]);
  expect(await notes("apps/old/b.js")).toEqual([expect.stringMatching(/^antd 3: /)]);
  expect(await notes("apps/old/c.js", "README.md")).toEqual([]);
});
