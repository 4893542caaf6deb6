import { chmodSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { folder, type Project, repository } from "@peaks/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";

const since = (project: Project, earlier: Snapshot) =>
  comparer(project)(earlier, takeSnapshot(project)).map(({ path }) => path);

test("snapshots differ exactly where content does, whatever git was told in between", () => {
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
      const snapshot = JSON.parse(JSON.stringify(takeSnapshot(project)));
      const after = play(second);
      const differing = [...new Set([...before.keys(), ...after.keys()])].filter(
        (path) => before.get(path) !== after.get(path),
      );
      expect(since(project, snapshot)).toEqual(differing.sort());
    }),
    { numRuns: 40 },
  );
});

test("taking one writes nothing, in .git either", () => {
  const project = repository({ a: "1" }).write({ a: "1", b: "2" });
  const before = project.snapshot();
  takeSnapshot(project);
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
  const clean = takeSnapshot(project);
  const edited = takeSnapshot(project.write({ "lib/x.c": "2" }));
  expect(since(project, clean)).toEqual(["lib/x.c"]);
  project.at("lib").commit();
  expect(since(project, edited)).toEqual([]);
  project.git("commit", "-qm", "bump", "lib");
  expect([since(project, edited), since(project, clean)]).toEqual([[], ["lib/x.c"]]);
});

test("a link counts by its target, a mode not at all, and another worktree is no part of the tree", () => {
  const project = repository({ a: "1" });
  const before = takeSnapshot(project);
  chmodSync(join(project.root, "a"), 0o755);
  symlinkSync("nowhere", join(project.root, "link"));
  project.git("worktree", "add", "side");
  expect(since(project, before)).toEqual(["link"]);
  const linked = takeSnapshot(project);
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
  const before = takeSnapshot(project);
  project.git("update-index", flag, "z");
  project.git("update-index", layout);
  expect(since(project, before)).toEqual([]);
  expect(since(project.write({ z: "2" }), before)).toEqual(["z"]);
});

test("an earlier snapshot's id is reused only while the file is untouched", async () => {
  const project = repository().write({ a: "1" });
  const file = join(project.root, "a");
  utimesSync(file, 1e9, 1e9);
  await sleep(100);
  const earlier = takeSnapshot(project);
  earlier.files.a!.id = "marked";
  expect(takeSnapshot(project, { known: [earlier] }).files.a?.id).toBe("marked");
  project.write({ a: "2" });
  utimesSync(file, 1e9, 1e9);
  await sleep(100);
  expect(takeSnapshot(project, { known: [earlier] }).files.a?.id).toBe(
    project.git("hash-object", "a"),
  );
});
