import { utimesSync } from "node:fs";
import { join } from "node:path";
import { folder } from "@peaks/testkit";
import { expect, test } from "vitest";
import { budgetCases } from "../src/cases/budgets.js";
import { forgotten } from "../src/cases/index.js";
import { timeCells } from "../src/report.js";
import { restore, takeSnapshot } from "../src/snapshot.js";

test("every command has a case, or a reason for having none", () => {
  expect(forgotten()).toEqual([]);
});

test("time, growth and memory are each held to their budget", () => {
  const resume = budgetCases.find(({ line }) => line === "resume")!;
  const at = (ms: number, megabytes = 50) => ({ ms, emptyMs: 10, megabytes, outputBytes: 1 });
  const missed = (small: number, medium: number, large: number, megabytes?: number) =>
    timeCells(resume, { small: at(small), medium: at(medium), large: at(large, megabytes) })
      .filter((cell) => cell.missed)
      .map((cell) => cell.text);
  expect(missed(25, 30, 45)).toEqual([]);
  expect(missed(26, 30, 45)).toEqual(["**2.60× of 2.5 MISSED**"]);
  expect(missed(12, 12, 40, 201)).toEqual(["**15.0× MISSED**", "**201 MISSED**"]);
});

test("a project is put back as it was", () => {
  const project = folder({ "a/changed": "1", "b/c/removed": "2" });
  utimesSync(join(project.root, "a/changed"), 1, 1);
  const [before, snapshot] = [project.snapshot(), takeSnapshot(project.root)];
  project.write({ "a/changed": "3", "d/added": "4" }).remove("b");
  restore(project.root, snapshot);
  expect(project.snapshot()).toEqual(before);
});
