import { repository } from "@peaks/testkit";
import { expect, test } from "vitest";

const files = {
  ".gitignore": ".gse/\n",
  ".gse/status.yaml": "current_sprint: 4\nlast_activity: /gse:fix\n",
  ".gse/config.yaml": "git:\n  auto_commit_on_pause: true\n",
};

test("a sprint is paused, listed, resumed and accepted", async () => {
  const app = repository(files).write({ "draft.js": "" });
  const { checkpoint, commits } = await app.ok(
    "sprint",
    "pause",
    "--no-commit",
    "--note",
    "- soon",
  );
  expect(commits).toEqual([]);
  expect(await app.ok("sprint", "resume", "--list")).toMatchObject({
    checkpoints: [{ file: checkpoint, sprint: "S04", note: "- soon" }],
  });
  expect((await app.cli(["sprint", "resume"])).stdout).toContain("OK [DIRTY] . (main)");
  const { nextActions } = await app.peaks("sprint", "resume");
  expect((await app.follow(nextActions[0])).data.next.command).toBe("/gse:deliver");
  expect((await app.ok("sprint", "resume")).coherence).toBe("not-paused");
  expect((await app.ok("sprint", "pause")).commits).toHaveLength(1);
  expect((await app.peaks("sprint", "pause", "--commit", "--no-commit")).code).toBe("USAGE");
});

test("each way out of a pause whose checkpoint is gone runs as printed", async () => {
  const app = repository(files);
  const first = await app.ok("sprint", "pause");
  app.remove((await app.ok("sprint", "pause")).path);
  const [latest, repair] = (await app.ok("sprint", "resume")).options;
  expect((await app.follow(latest.command)).data.checkpoint).toBe(first.checkpoint);
  expect((await app.follow(repair.command)).data.repaired).toBe(true);
});
