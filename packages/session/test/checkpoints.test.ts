import { posix } from "node:path";
import { folder } from "@peaks/testkit";
import { expect, test } from "vitest";
import { type CheckpointInput, checkpointsOf } from "../src/checkpoints/read.js";
import { saveCheckpoint } from "../src/checkpoints/save.js";
import { openSession } from "../src/open.js";
import { updateRecord } from "../src/record.js";

async function stoppedClock() {
  const ctx = { ...folder(), now: () => new Date("2030-01-02T07:00:48.357Z") };
  const { session } = await openSession(ctx);
  const save = async (input: CheckpointInput = {}, requestId = "a") =>
    (await saveCheckpoint(ctx, session, input, { requestId, step: "plan" })).data;
  return { ctx, session, save, all: () => [...checkpointsOf(ctx.root, session)] };
}

test("two checkpoints in one millisecond are two files", async () => {
  const { save } = await stoppedClock();
  expect([await save(), await save()].map(({ path }) => posix.basename(path))).toEqual([
    "2030-01-02T07-00-48-357Z.json",
    "2030-01-02T07-00-48-358Z.json",
  ]);
});

test("a plan outlasts 30 automatic checkpoints, belongs to its request, and an empty value clears it", async () => {
  const { save, all } = await stoppedClock();
  await save({ currentPlan: "printer next", todoState: "- one\n* two" });
  for (let n = 0; n < 30; n++) await save();
  expect(all()).toHaveLength(10);
  for (let n = 0; n < 11; n++) expect((await save({}, "b")).currentPlan).toBe("");
  expect(await save({ todoState: "" })).toMatchObject({
    currentPlan: "printer next",
    todoState: [],
  });
});

test("the checkpoint that a pause names is kept beside the newest ten", async () => {
  const { ctx, session, save, all } = await stoppedClock();
  const paused = await save({ reason: "user-pause" });
  await updateRecord(ctx, session, () => ({
    pause: { checkpoint: posix.basename(paused.path), at: paused.createdAt },
  }));
  for (let n = 0; n < 12; n++) await save();
  expect([all().length, all().at(-1)?.path]).toEqual([11, paused.path]);
});
