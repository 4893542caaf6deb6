import { chmodSync } from "node:fs";
import { join } from "node:path";
import { shop, workGroup } from "@peaks/testkit";
import { expect, test } from "vitest";

const twelve = <T>(each: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: 12 }, (_, index) => each(index)));

/** Set CLAIM_ROUNDS for a longer run. */
const rounds = Number(process.env.CLAIM_ROUNDS ?? 3);

test("twelve claims from two worktrees have one winner", { timeout: rounds * 20_000 }, async () => {
  const app = shop(workGroup("g", { "WD-01": "DRAFT" }));
  app.git("worktree", "add", "--quiet", "linked");
  const stages = ["DRAFT", "SPECIFYING"];
  for (let round = 0; round < rounds; round++) {
    const [from, to] = [stages[round % 2]!, stages[1 - (round % 2)]!];
    const results = await twelve((index) =>
      (index % 2 ? app : app.at("linked")).peaks("work", "claim", "g", "WD-01", from, to),
    );
    expect(results.map(({ code }) => code ?? "won").sort()).toEqual([
      ...Array(11).fill("CLAIM_CONFLICT"),
      "won",
    ]);
    expect(app.read(".work/g/WD-01.md")).toContain(`status: ${to}\n`);
  }
  expect(app.at("linked").git("status", "--porcelain")).toBe("");
});

test("twelve adds give twelve ids", async () => {
  const app = shop(workGroup("g", {}));
  const added = await twelve((index) => app.ok("work", "add", "g", `Part ${index}`));
  expect(new Set(added.map(({ id }) => id)).size).toBe(12);
  expect((await app.ok("work", "status", "g")).summary.ready).toBe(12);
});

test("twelve starts of one WD have one winner, and twelve turns hand it out once", async () => {
  const app = shop(workGroup("g", { "WD-01": "SPECIFIED", "WD-02": "SPECIFIED" }));
  const starts = await twelve(() => app.peaks("work", "start", "g", "WD-01"));
  expect(starts.filter(({ ok }) => ok)).toHaveLength(1);
  const turns = await twelve(() => app.ok("work", "run", "g"));
  expect(turns.flatMap(({ dispatched }) => dispatched)).toMatchObject([{ id: "WD-02" }]);
});

test.skipIf(process.platform === "win32")(
  "a start that waits for a slow git hook keeps its lock",
  { timeout: 60_000 },
  async () => {
    const app = shop(workGroup("g", { "WD-01": "SPECIFIED" }));
    app.write({ ".git/hooks/post-checkout": "#!/bin/sh\nsleep 12\n" });
    chmodSync(join(app.root, ".git/hooks/post-checkout"), 0o755);
    const start = async () => {
      const began = Date.now();
      const { code = "won" } = await app.peaks("work", "start", "g", "WD-01", "--worktree");
      return [code, Date.now() - began >= 12_000 ? "after the hook" : "during the hook"];
    };
    expect((await Promise.all([start(), start()])).sort()).toEqual([
      ["CLAIM_CONFLICT", "after the hook"],
      ["won", "after the hook"],
    ]);
  },
);
