import type { Change } from "@peaks/gates";
import { fileClassOf } from "@peaks/git";
import { expect, test } from "vitest";
import { impactOf } from "../src/change-control/impact.js";

const changes = (paths: string): Change[] =>
  paths.split(" ").map((entry) => {
    const path = entry.replace(/^-/, "");
    return { path, class: fileClassOf(path), status: entry === path ? "modified" : "deleted" };
  });

test.each([
  ["README.md", "low", []],
  ["src/author.ts src/author.test.ts", "low", []],
  ["src/a.ts yarn.lock", "medium", ["changes source but no test", "changes dependencies"]],
  ["-test/a.test.ts", "medium", ["deletes 1 test file"]],
  ["src/auth/a.ts test/a.ts", "high", ["touches authentication, secrets or payments"]],
  ["db/migrations/1.sql test/a.ts", "high", ["changes a schema or a migration"]],
])("%s is %s risk", (paths, risk, riskFactors) =>
  expect(impactOf(changes(paths))).toMatchObject({ risk, riskFactors }),
);

test("modules are found below the folders that only hold modules, and flags add to them", () => {
  expect(
    impactOf(changes("packages/cart/src/a.ts web/ui/b.ts"), {
      modules: ["billing"],
      files: ["c.ts"],
    }).modules,
  ).toEqual([".", "billing", "packages/cart", "web"]);
});
