import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folder, type Project, workspaceRoot } from "@peaks/testkit";
import { expect, test } from "vitest";

// A batch, markers and an orchestrator run, with a job in every state, as the peaks of format
// version 1 wrote them, and what that peaks answered. Never edit or regenerate the fixture.
const fixture = join(workspaceRoot, "fixtures/released-jobs.json");
const { files, answers } = JSON.parse(readFileSync(fixture, "utf8"));

async function answersOf(app: Project): Promise<Record<string, unknown>> {
  const found: Record<string, unknown> = {};
  for (const line of Object.keys(answers)) found[line] = await app.ok(...line.split(" "));
  return found;
}

test("the released records give the same answers, before and after the first write", async () => {
  const app = folder(files);
  expect(await answersOf(app)).toEqual(answers);
  expect(app.has(".work/g/.jobs")).toBe(false);
  await app.ok("work", "dispatch", "clear", "g", "WD-01");
  expect(app.has(".work/g/.jobs")).toBe(true);
  expect(await answersOf(app)).toEqual(answers);
});

test("the released batch and run can be carried on", async () => {
  const app = folder(files);
  expect((await app.ok("sub-agent", "done", "c", "--batch-id", "b")).freed).toEqual(["d"]);
  expect((await app.ok("sub-agent", "dispatch", "--retry", "--batch-id", "b")).nodes).toEqual([
    "b",
  ]);
  expect(await app.ok("work", "orchestrator", "unblock", "g", "WD-02")).toMatchObject({
    queued: ["WD-05", "WD-06", "WD-02"],
    inFlight: ["WD-04"],
    blocked: [],
    completed: [{ status: "COMPLETE" }, { status: "ERROR" }],
  });
});
