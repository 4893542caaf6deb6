import { utimesSync } from "node:fs";
import { folder, workGroup } from "@peaks/testkit";
import { expect, test } from "vitest";
import * as work from "../src/index.js";
import { beginMarker } from "../src/jobs/store.js";
import { requireGroup } from "../src/place.js";

const dir = ".work/g/.orchestrator";
const wd = { group: "g", id: "WD-01" };

function running() {
  return folder({
    ...workGroup("g", { "WD-01": "IMPLEMENTING", "WD-02": "SPECIFIED" }),
    [`${dir}/state.json`]:
      '{"schema_version":1,"epoch":4,"concurrency_cap":2,"paused":false,"x":1}',
    [`${dir}/queue.txt`]: "WD-02\r\n",
    [`${dir}/in-flight/WD-01.json`]: '{"dispatched_at":"2020-01-01T00:00:00Z"}',
  });
}

test("a marker is stuck until it has a result, and again once it has failed", async () => {
  const app = running();
  const stuck = () =>
    work.listStuck(app, "g").data.stuck.map(({ failure_reason }) => failure_reason);
  await beginMarker(app, requireGroup(app.root, "g"), "WD-01");
  expect(app.read(".work/g/_dispatch-WD-01.json")).toMatch(
    /^{"schema_version":1,"wd_id":"WD-01","group":"g","dispatched_at":"[\dT:-]+Z","ack":false,"result":null,"failure_reason":null,"acknowledged_at":null}\n$/,
  );
  expect(stuck()).toEqual([null]);
  await work.reportDispatch(app, "g", "WD-01", { result: "done" });
  expect(stuck()).toEqual([]);
  await work.reportDispatch(app, "g", "WD-01", { failure: "payload-lost" });
  expect(stuck()).toEqual(["payload-lost"]);
  app.write({ ".work/g/_dispatch-WD-01.json": "{" });
  expect(stuck()).toEqual([expect.stringContaining("is damaged")]);
  await work.clearMarker(app, "g", "WD-01");
  await expect(work.reportDispatch(app, "g", "WD-01", { result: "x" })).rejects.toMatchObject({
    code: "MARKER_NOT_FOUND",
  });
});

test("block pauses, resume waits for unblock, and unblock queues at the tail", async () => {
  const app = running();
  expect((await work.blockWd(app, wd, "Which?")).data).toMatchObject({
    paused: true,
    epoch: 4,
    inFlight: [],
    blocked: [{ id: "WD-01", question: "Which?" }],
  });
  await expect(work.unpauseRun(app, "g")).rejects.toMatchObject({ code: "STILL_BLOCKED" });
  expect((await work.requeueWd(app, wd, "blocked")).data).toMatchObject({ paused: true, epoch: 5 });
  expect(app.read(`${dir}/queue.txt`)).toBe("WD-02\nWD-01\n");
  await work.unpauseRun(app, "g");
  expect(JSON.parse(app.read(`${dir}/state.json`))).toMatchObject({ paused: false, x: 1 });
});

test("skip completes a blocked WD as ERROR, and refuses one in another set", async () => {
  const app = running();
  await expect(work.skipWd(app, wd)).rejects.toMatchObject({ code: "WRONG_SET" });
  await work.blockWd(app, wd);
  expect((await work.skipWd(app, wd)).data).toMatchObject({
    epoch: 5,
    blocked: [],
    completed: [{ id: "WD-01", status: "ERROR" }],
  });
});

test("idleness goes by the feature, else the dispatch, and unknown is hung", () => {
  const app = running();
  const hung = (seconds?: number) => work.listHung(app, "g", seconds).data.hung.length;
  expect(hung()).toBe(1);
  app.write({ ".feature/g--wd-01/status.md": "" });
  utimesSync(`${app.root}/.feature/g--wd-01/status.md`, new Date(), Date.now() / 1000 - 600);
  expect([hung(), hung(500)]).toEqual([0, 1]);
  app.write({ [`${dir}/in-flight/WD-02.json`]: "{}" });
  expect(hung()).toBe(1);
});

test("a run with no state is damaged, and can be cleared", async () => {
  const app = running();
  app.remove(`${dir}/state.json`);
  expect(() => work.runStatus(app, "g")).toThrow("has no state.json");
  await work.clearRun(app, "g");
  expect(() => work.runStatus(app, "g")).toThrow("has no orchestrator run");
});
