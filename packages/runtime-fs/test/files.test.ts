import { chmodSync, mkdirSync, readdirSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { folder, repository } from "@peaks/testkit";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { seal, stampOf, unseal } from "../src/cache.js";
import { mainCheckout, otherCheckouts } from "../src/checkouts.js";
import { readJson } from "../src/json.js";
import { readText } from "../src/read.js";
import { readListed } from "../src/read-bytes.js";
import { findRoot } from "../src/root.js";
import { updateJson, updateText } from "../src/update.js";
import { move, remove, writeText } from "../src/write.js";

const Counter = v.object({ n: v.number() });
const failsWith = (code: string) => expect.objectContaining({ code });

describe("reading", () => {
  test("missing is not damaged", () => {
    expect(readJson(folder().root, "a/b.json", Counter)).toBeUndefined();
  });

  test.each(
    [
      ["", "DAMAGED_FILE"],
      ['{"n": 1', "DAMAGED_FILE"],
      ['{"n": "1"}', "DAMAGED_FILE"],
      ['{"version": 2, "n": 1}', "UNSUPPORTED_VERSION"],
      [" ".repeat(5 * 1024 * 1024 + 1), "FILE_TOO_LARGE"],
    ].map(([text, code]) => ({ text: text!, code: code! })),
  )("a bad file is $code, named and kept", async ({ text, code }) => {
    const project = folder({ "a.json": text });
    const update = updateJson(project.root, "a.json", Counter, () => ({ n: 0 }));
    await expect(update).rejects.toMatchObject({
      code,
      message: expect.stringContaining("a.json"),
    });
    expect(project.snapshot()).toEqual({ "a.json": text });
  });

  test("the quick reader agrees with the plain one, whatever the size", () => {
    const sizes = [0, 9, 256 * 1024 - 1, 256 * 1024, 300_000];
    const { root } = folder({
      ...Object.fromEntries(sizes.map((size) => [size, "".padEnd(size, "abc")])),
      "folder/huge": " ".repeat(5 * 1024 * 1024 + 1),
    });
    for (const path of [...sizes.map(String), "missing"])
      expect(readListed(root, path)?.toString()).toBe(readText(root, path));
    expect(() => readListed(root, "folder")).toThrow(failsWith("DAMAGED_FILE"));
    expect(() => readListed(root, "folder/huge")).toThrow(failsWith("FILE_TOO_LARGE"));
  });

  test.each([10, 300_000])("a sealed cache of %i bytes notices a changed byte", (size) => {
    const sealed = seal("a.v1", Buffer.alloc(size, 0xe9));
    expect(unseal("a.v1", sealed)?.length).toBe(size);
    expect(unseal("a.v1", sealed.fill(0xe8, sealed.length - 1))).toBeUndefined();
  });

  test("a stamp tells apart wide characters whose halves would cancel out", () => {
    expect(stampOf("a", "\u4e00\u4e00")).not.toBe(stampOf("a", "\u4f00\u4e01"));
  });

  test("JSON may have a BOM and CRLF", () => {
    expect(
      readJson(folder({ "a.json": '\uFEFF{\r\n"n": 1}\r\n' }).root, "a.json", Counter),
    ).toEqual({ n: 1 });
  });
});

describe("writing", () => {
  test("the runtime folder ignores itself", () => {
    const project = repository();
    writeText(project.root, ".peaks/_runtime/s/a.md", "x");
    expect(project.git("status", "--porcelain")).toBe("");
  });

  test("a file keeps its mode, and a link inside the project stays a link", () => {
    const project = folder({ "real.sh": "a" });
    chmodSync(join(project.root, "real.sh"), 0o750);
    symlinkSync("real.sh", join(project.root, "link.sh"));
    writeText(project.root, "link.sh", "b");
    expect([project.read("real.sh"), statSync(join(project.root, "real.sh")).mode & 0o777]).toEqual(
      ["b", 0o750],
    );
  });

  test.each(["../x", "out/x", "out/new/x", "file", "dangling", "dangling/x"])(
    "%s leads outside and is refused",
    (path) => {
      const [project, outside] = [folder(), folder({ file: "kept" })];
      symlinkSync(outside.root, join(project.root, "out"));
      symlinkSync(join(outside.root, "file"), join(project.root, "file"));
      symlinkSync(join(outside.root, "none"), join(project.root, "dangling"));
      expect(() => writeText(project.root, path, "x")).toThrow(failsWith("OUTSIDE_PROJECT"));
      expect(() => remove(project.root, "out/file")).toThrow(failsWith("OUTSIDE_PROJECT"));
      expect(outside.snapshot()).toEqual({ file: "kept" });
    },
  );

  test("a file that is not UTF-8 is read, but never rewritten", async () => {
    const project = folder({ "a.md": Buffer.from("caf\xe9", "latin1") });
    expect(readText(project.root, "a.md")).toMatch(/^caf/);
    await expect(updateText(project.root, "a.md", (text) => `${text}!`)).rejects.toThrow("UTF-8");
  });

  test("a move overwrites nothing", () => {
    const project = folder({ a: "1", b: "2" });
    expect([move(project.root, "a", "b"), move(project.root, "a", "c/d")]).toEqual([false, true]);
    expect(project.snapshot()).toEqual({ b: "2", c: "", "c/d": "1" });
  });

  test("many waiters get past a dead lock, and none loses an update", async () => {
    const project = folder({ ".peaks-abc.tmp": "half" });
    mkdirSync(join(project.root, "n.json.lock"));
    for (const name of ["n.json.lock", ".peaks-abc.tmp"])
      utimesSync(join(project.root, name), 1, 1);
    const add = () =>
      updateJson(project.root, "n.json", Counter, (value) => ({ n: (value?.n ?? 0) + 1 }));
    await Promise.all(Array.from({ length: 30 }, add));
    expect([readJson(project.root, "n.json", Counter), readdirSync(project.root)]).toEqual([
      { n: 30 },
      ["n.json"],
    ]);
  });

  test("a dead lock takes the other leftovers with it, and nothing that is alive or is not one", async () => {
    const project = folder({
      ".peaks/a/.peaks-dead.tmp": "",
      ".peaks/a/.peaks-live.tmp": "",
      ".work/group.lock/work.md": "",
      ".work/yarn.lock": "",
    });
    const locks = [".peaks/met.lock", ".peaks/b/dead.lock", ".peaks/b/live.lock"];
    for (const lock of locks) mkdirSync(join(project.root, lock), { recursive: true });
    const before = Object.keys(project.snapshot());
    for (const path of before) {
      if (!path.includes("live")) utimesSync(join(project.root, path), 1, 1);
    }
    await updateJson(project.root, ".peaks/met", Counter, () => undefined);
    expect(before.filter((path) => !project.has(path)).sort()).toEqual([
      ".peaks/a/.peaks-dead.tmp",
      ".peaks/b/dead.lock",
      ".peaks/met.lock",
    ]);
  });
});

describe("the root", () => {
  test("is the nearest workflow folder within the work tree, else its top, else the folder", () => {
    const outer = folder({
      ".peaks/x": "",
      "repo/a/b/x": "",
      "repo/c/.work/x": "",
      "repo/c/d/x": "",
    });
    outer.at("repo").git("init");
    expect(findRoot(join(outer.root, "repo/a/b"))).toBe(join(outer.root, "repo"));
    expect(findRoot(join(outer.root, "repo/c/d"))).toBe(join(outer.root, "repo/c"));
    const bare = folder({ "a/x": "" }).at("a");
    expect(findRoot(bare.root)).toBe(bare.root);
    expect(() => findRoot(join(bare.root, "x"))).toThrow(failsWith("PROJECT_NOT_FOUND"));
  });

  test("of a linked worktree is its own, and it knows the others", () => {
    const main = repository({ "app/.peaks/config.json": "{}" });
    main.git("worktree", "add", "--detach", "my tree");
    const [here, there] = [main.at("app").root, main.at("my tree/app").root];
    expect([
      findRoot(there),
      mainCheckout(there),
      otherCheckouts(there),
      otherCheckouts(here),
    ]).toEqual([there, here, [here], [there]]);
  });
});
