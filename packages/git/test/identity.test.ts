import { chmodSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { folder, type Project, repository } from "@peaks/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { identityOf } from "../src/code/identity.js";
import { readTree } from "../src/code/tree.js";
import type { Base } from "../src/own/base.js";
import { readOwnChange } from "../src/own/own-change.js";
import { takeBase } from "../src/own/take-base.js";

/** The code as it stands, as a base that has been through JSON. */
const snapshot = (project: Project): Base =>
  JSON.parse(JSON.stringify(takeBase(readTree(project))));
const since = (project: Project, base: Base) =>
  readOwnChange(readTree(project), { base, recorded: [], since: 0 }).files.map(({ path }) => path);
const identity = (project: Project) => identityOf(readTree(project));

test("identities differ exactly where content does, whatever git was told in between", () => {
  const name = fc.constantFrom("a", "b c", "d/中", "constructor", "__proto__");
  const action = fc.oneof(
    fc.tuple(fc.constant("write"), name, fc.constantFrom("1", "2", "")),
    fc.tuple(fc.constant("delete"), name),
    fc.constantFrom(
      ["add", "--all"],
      ["commit", "--allow-empty", "-qm", "x"],
      ["rm", "-rq", "--cached", "-f", "--ignore-unmatch", "."],
    ),
  );
  const actions = fc.array(action, { maxLength: 7 });
  fc.assert(
    fc.property(actions, actions, (first, second) => {
      const project = folder();
      project.git("init");
      // With this folder, each commit's identity is worked out from the one before.
      project.write({ ".peaks/_runtime/cache/.keep": "" });
      const files = new Map<string, string>();
      const play = (list: string[][]) => {
        for (const [verb = "", path = "", text = "", ...rest] of list) {
          if (verb === "write") project.write({ [path]: files.set(path, text).get(path)! });
          else if (verb !== "delete") project.git(...[verb, path, text, ...rest].filter(Boolean));
          else if (files.delete(path)) project.remove(path);
        }
        return new Map(files);
      };
      const before = play(first);
      const earlier = identity(project);
      const after = play(second);
      const differing = [...new Set([...before.keys(), ...after.keys()])].filter(
        (path) => before.get(path) !== after.get(path),
      );
      expect(identity(project) === earlier).toBe(differing.length === 0);
      expect(identity(repository().write(Object.fromEntries(after)))).toBe(identity(project));
    }),
    { numRuns: 40 },
  );
});

test("taking one writes nothing, in .git either", () => {
  const project = repository({ a: "1" }).write({ a: "1", b: "2" });
  const before = project.snapshot();
  identity(project);
  expect(project.snapshot()).toEqual(before);
});

test("a byte in a submodule shows, and committing it there changes nothing more", () => {
  const project = repository();
  project.git(
    "-c",
    "protocol.file.allow=always",
    "submodule",
    "add",
    repository({ "x.c": "1" }).root,
    "lib",
  );
  project.git("config", "submodule.lib.ignore", "all");
  project.commit();
  const clean = snapshot(project);
  const edited = snapshot(project.write({ "lib/x.c": "2" }));
  expect(since(project, clean)).toEqual(["lib/x.c"]);
  project.at("lib").commit();
  expect(since(project, edited)).toEqual([]);
  project.git("commit", "-qm", "bump", "lib");
  expect([since(project, edited), since(project, clean)]).toEqual([[], ["lib/x.c"]]);
});

test("a link counts by its target, a file by its mode too, and another worktree is no part of the tree", () => {
  const project = repository({ a: "1" });
  const before = snapshot(project);
  chmodSync(join(project.root, "a"), 0o755);
  symlinkSync("nowhere", join(project.root, "link"));
  project.git("worktree", "add", "side");
  expect(since(project, before)).toEqual(["a", "link"]);
  const linked = snapshot(project);
  project.git("add", "link", "a");
  project.git("commit", "-qm", "link");
  expect(since(project, linked)).toEqual([]);
});

test.each([
  ["--assume-unchanged", "sha1", "--no-split-index"],
  ["--assume-unchanged", "sha1", "--split-index"],
  ["--assume-unchanged", "sha1", "--index-version=4"],
  ["--assume-unchanged", "sha256", "--no-split-index"],
  ["--skip-worktree", "sha1", "--no-split-index"],
])("%s hides nothing in a %s index with %s", (flag, format, layout) => {
  const project = folder({ a: "1", "folder/eight.ch": "1", z: "1" });
  project.git("init", `--object-format=${format}`);
  project.commit();
  const before = snapshot(project);
  project.git("update-index", flag, "z");
  project.git("update-index", layout);
  expect(since(project, before)).toEqual([]);
  expect(since(project.write({ z: "2" }), before)).toEqual(["z"]);
});

test("a cached id is used only while the file is untouched", async () => {
  const project = repository().write({ a: "1" });
  const file = join(project.root, "a");
  const version = () => readTree(project).uncommitted()[0]?.after;
  utimesSync(file, 1e9, 1e9);
  await sleep(100);
  const tree = readTree(project);
  tree.uncommitted();
  tree.cache.save();
  project.edit(".peaks/_runtime/cache/tree.json", project.git("hash-object", "a"), "marked");
  expect(version()).toBe("100644 marked");
  project.write({ a: "2" });
  utimesSync(file, 1e9, 1e9);
  expect(version()).toBe(`100644 ${project.git("hash-object", "a")}`);
});
