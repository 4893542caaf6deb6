import { type Project, repository, workGroup } from "@peaks/testkit";
import { expect, test } from "vitest";
import * as work from "../src/index.js";
import { beginMarker } from "../src/jobs/store.js";
import { requireGroup } from "../src/place.js";

const run = ".work/g/.orchestrator";
const marker = ".work/g/_dispatch-WD-01.json";
const record = ".work/g/.jobs/jobs.json";
const status = (app: Project) => work.runStatus(app, "g").data;
const stuck = (app: Project) => work.listStuck(app, "g").data.stuck;

/** A group in which peaks has handed WD-01 out and blocked it, with WD-02 queued. */
async function blocked(): Promise<Project> {
  const app = repository({
    ...workGroup("g", { "WD-01": "IMPLEMENTING", "WD-02": "SPECIFIED" }),
    ".work/g/.gitignore": "_dispatch-*.json\n.orchestrator/\n",
  }).write({
    [`${run}/state.json`]: "{}",
    [`${run}/queue.txt`]: "WD-02\n",
    [`${run}/in-flight/WD-01.json`]: "{}",
  });
  await beginMarker(app, requireGroup(app.root, "g"), "WD-01");
  await work.blockWd(app, { group: "g", id: "WD-01" }, "Which?");
  return app;
}

test("a WD has one record, which git does not see and reading does not change", async () => {
  const app = await blocked();
  expect(JSON.parse(app.read(record))).toMatchObject({
    version: 1,
    jobs: [{ id: "WD-01", status: "running", slot: { set: "blocked", note: "Which?" } }],
  });
  expect(app.git("status", "--porcelain")).toBe("");
  app.remove(marker);
  const before = app.snapshot();
  expect(stuck(app)).toEqual([]);
  expect(app.snapshot()).toEqual(before);
});

test("what the kit writes and deletes is taken in, and outlasts the next write", async () => {
  const app = await blocked();
  const entry = '{"status":"COMPLETE","by":"kit"}';
  app.remove(`${run}/blocked/WD-01.json`);
  app.write({
    [`${run}/completed/WD-01.json`]: entry,
    [`${run}/queue.txt`]: "",
    [`${run}/state.json`]: '{"epoch":9,"paused":true}',
    [marker]: '{"ack":true,"failure_reason":"payload-lost","by":"kit"}',
  });
  expect((await work.unpauseRun(app, "g")).data).toMatchObject({
    epoch: 9,
    queued: [],
    blocked: [],
    completed: [{ id: "WD-01", status: "COMPLETE" }],
  });
  expect(stuck(app)).toMatchObject([{ failure_reason: "payload-lost" }]);
  await work.reportDispatch(app, "g", "WD-01", { result: "found" });
  expect(JSON.parse(app.read(marker))).toMatchObject({ result: "found", by: "kit" });
  expect(app.read(`${run}/completed/WD-01.json`)).toBe(entry);
});

test("a run that the kit cleared stays cleared, and its markers stay", async () => {
  const app = await blocked();
  app.remove(run);
  await work.reportDispatch(app, "g", "WD-01", { failure: "user-stopped" });
  expect(() => status(app)).toThrow("has no orchestrator run");
  expect([app.has(run), stuck(app).length]).toEqual([false, 1]);
});

test.for([`${run}/blocked/WD-01.json`, record])(
  "a damaged %s is named and kept, and markers still work",
  async (path) => {
    const app = (await blocked()).write({ [path]: "{" });
    await work.reportDispatch(app, "g", "WD-01", { result: "done" });
    expect(() => status(app)).toThrow(`${path} is damaged`);
    expect([app.read(path), app.has(`${run}/state.json`), stuck(app)]).toEqual(["{", true, []]);
    await work.clearRun(app, "g");
    expect(() => status(app)).toThrow("has no orchestrator run");
  },
);

test("a deleted record loses nothing, and a newer one is refused", async () => {
  const app = await blocked();
  const before = [status(app), stuck(app)];
  app.remove(record);
  expect([status(app), stuck(app)]).toEqual(before);
  app.write({ [record]: '{"version":2}' });
  await expect(work.clearRun(app, "g")).rejects.toMatchObject({ code: "UNSUPPORTED_VERSION" });
});
