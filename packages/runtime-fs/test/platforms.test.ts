import { chmodSync, renameSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { folder } from "@peaks/testkit";
import { slugify } from "@peaks/text";
import { expect, onTestFinished, test, vi } from "vitest";
import { findProgram, relativePath, requirePortableId, writeText } from "../src/index.js";

// Only Windows refuses to replace an open file, so its answer is played here.
vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});

function refuseRename(): never {
  throw Object.assign(new Error("operation not permitted"), { code: "EPERM" });
}

test("on Windows a file that is open is replaced once it is closed, or named", () => {
  const project = folder({ "a.md": "old" });
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => {
    platform.mockRestore();
    vi.mocked(renameSync).mockReset();
  });
  vi.mocked(renameSync).mockImplementationOnce(refuseRename).mockImplementationOnce(refuseRename);
  writeText(project.root, "a.md", "new");
  vi.mocked(renameSync).mockImplementation(refuseRename);
  expect(() => writeText(project.root, "a.md", "lost")).toThrow(
    /a\.md: another program has it open/,
  );
  expect(project.snapshot()).toEqual({ "a.md": "new" });
});

test("no new name is one that Windows reserves", () => {
  expect(["Aux", "COM1", "Aux input"].map((title) => slugify(title))).toEqual([
    "aux-1",
    "com1-1",
    "aux-input",
  ]);
  for (const id of ["NUL", "con.v2", "v1."])
    expect(() => requirePortableId(id, [])).toThrow("Windows");
  expect(() => requirePortableId("aux", ["aux"])).not.toThrow();
});

test("a path through a link to the project is the project's own", () => {
  const outer = folder({ "project/a.md": "", "beside/b.md": "" });
  const [root, link] = [join(outer.root, "project"), join(folder().root, "link")];
  symlinkSync(outer.root, link, "junction");
  const paths = ["project/a.md", "project/new/c.md", "project", "beside/b.md"];
  expect(paths.map((path) => relativePath(root, join(link, path)))).toEqual([
    "a.md",
    "new/c.md",
    ".",
    "../beside/b.md",
  ]);
});

test("with PATHEXT, a program is the first file on the PATH that has such an ending", () => {
  const names = ["a/npm", "a/npm.cmd", "b/npm.exe"];
  const { root } = folder(Object.fromEntries(names.map((name) => [name, ""])));
  for (const name of names) chmodSync(join(root, name), 0o755);
  const PATH = [join(root, "a"), join(root, "b")].join(delimiter);
  const found = ["npm", "npm.exe"].map((name) => findProgram({ PATH, PATHEXT: ".EXE;.CMD" }, name));
  expect(found).toEqual([join(root, "a/npm.cmd"), join(root, "b/npm.exe")]);
  expect(findProgram({ PATH }, "npm")).toBe(join(root, "a/npm"));
});
