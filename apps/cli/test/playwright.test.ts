import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { repository, workspaceRoot } from "@peaks/testkit";
import { expect, onTestFinished, test } from "vitest";

const HOME = "node_modules/@playwright/mcp";

test("the real server outlives the command, until it is stopped", async () => {
  const project = repository({ ".gitignore": "node_modules\n" }).window("left");
  mkdirSync(join(project.root, "node_modules/@playwright"), { recursive: true });
  symlinkSync(
    realpathSync(join(workspaceRoot, "packages/playwright-pool", HOME)),
    join(project.root, HOME),
    "junction",
  );
  onTestFinished(async () => void (await project.ok("playwright", "stop", "--all")));

  const { url, pid } = await project.ok("playwright", "start");
  expect((await fetch(url)).status).toBe(400);
  expect((await project.ok("playwright", "ls")).sessions).toMatchObject([
    { terminalId: "left", pid },
  ]);

  const { code, nextActions } = await project.peaks("playwright", "start");
  expect(code).toBe("CONFLICT");
  expect((await project.follow(nextActions[0])).data).toMatchObject({ pid, reused: true });
  expect((await project.follow(nextActions[1])).data.stopped).toEqual(["left"]);
  await expect(fetch(url)).rejects.toThrow();
  expect((await project.peaks("playwright", "stop")).code).toBe("NOT_RUNNING");
  expect(project.git("status", "--porcelain")).toBe("");
});
