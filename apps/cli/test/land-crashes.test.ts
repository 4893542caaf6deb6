import { killedAtEachStep, passWd, shop, statuses, workGroup } from "@peaks/testkit";
import { expect, test } from "vitest";

test.each(["in a worktree", "in the main checkout"])(
  "the landing of work done %s, killed at any step, is finished by the next",
  { timeout: 900_000 },
  async (where) => {
    const flags = where === "in a worktree" ? ["--worktree"] : [];
    const app = shop({ ...workGroup("g", { "WD-01": "SPECIFIED" }), "test/run.sh": "true" });
    const { worktree = "." } = await app.ok(
      "work",
      "start",
      "g",
      "WD-01",
      ...flags,
      "--mode",
      "full-auto",
    );
    await passWd(app.at(worktree), "WD-01", { "src/new.js": "new\n", "src/cart.js": "changed\n" });
    app.write({ "src/other.js": "1\n" }).git("add", "src/other.js");
    app.git("commit", "--message", "other");
    app.write({ "README.md": "the user's own edit\n" });
    const steps = await killedAtEachStep(app, ["work", "land", "g"], async (step) => {
      const { ok, message, warnings } = await app.peaks("work", "land", "g");
      expect(
        {
          result: [ok, message, warnings],
          log: app.git("log", "--format=%s"),
          landed: [
            app.git("show", "main:src/new.js"),
            app.git("show", "main:src/cart.js"),
            await statuses(app),
          ],
          status: app.git("status", "--porcelain"),
          remains: [
            app.git("worktree", "list").split("\n").length,
            app.git("branch", "--list", "work/*"),
          ],
          outcome: (await app.ok("next", "--rid", "g--wd-01")).step.outcome,
        },
        `step ${step}`,
      ).toEqual({
        result: [true, undefined, []],
        log: "feat: Title of WD-01\nother\nfirst",
        landed: ["new", "changed", "COMPLETE"],
        status: "M README.md",
        remains: [1, ""],
        outcome: "passed",
      });
    });
    expect(steps).toBeGreaterThan(10);
  },
);
