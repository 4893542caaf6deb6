import { utimesSync } from "node:fs";
import { type Files, folder, type Project, workGroup } from "@peaks/testkit";
import { expect, test } from "vitest";
import { requireGroup } from "../src/place.js";
import { groupBriefing } from "../src/resume/briefing.js";
import { listWork, resumeGroup } from "../src/resume/resume.js";

const resume = async (app: Project) => (await resumeGroup(app, requireGroup(app.root, "g"))).data;
const group = (wds: Record<string, string>, files: Files = {}) =>
  folder({ ...workGroup("g", wds), ...files });

test("next up goes by fewest dependencies, then by most unblocked", async () => {
  const { nextUp, active } = await resume(
    group({
      "WD-01": "COMPLETE",
      "WD-02": "DRAFT WD-01",
      "WD-03": "DRAFT",
      "WD-04": "SPECIFIED",
      "WD-05": "DRAFT WD-04 WD-02",
      "WD-06": "SPECIFYING",
    }),
  );
  expect(nextUp.map(({ id }) => id)).toEqual(["WD-04", "WD-03", "WD-02"]);
  expect(active).toMatchObject([
    { id: "WD-06", featureSlug: "g--wd-06" },
    { id: "WD-05", blocker: "wd:WD-04 — is SPECIFIED, needs COMPLETE" },
  ]);
});

test("of several under way, the one with the newest status.md comes first", async () => {
  const features = { ".feature/g--wd-01/status.md": "", ".feature/g--wd-02/status.md": "" };
  const app = group({ "WD-01": "IMPLEMENTING", "WD-02": "IMPLEMENTING" }, features);
  utimesSync(`${app.root}/.feature/g--wd-01/status.md`, 1, 1);
  expect((await resume(app)).route).toMatchObject({
    options: [{ kitCommand: '/feature-resume "g--wd-02"' }, {}, {}],
    others: ["WD-01"],
  });
});

test("an in-flight record outranks the file, and routing leaves that WD alone", async () => {
  const data = await resume(
    group(
      { "WD-01": "SPECIFIED", "WD-02": "DRAFT" },
      {
        ".work/g/.orchestrator/state.json": "{}",
        ".work/g/.orchestrator/in-flight/WD-01.json": "{}",
      },
    ),
  );
  expect(data).toMatchObject({
    active: [{ id: "WD-01", status: "IMPLEMENTING" }],
    route: { rule: 6 },
  });
});

test("a change outside the group shows at once, whatever the cache says", async () => {
  const app = group({ "WD-01": "DRAFT adr:db:accepted" });
  expect((await resume(app)).route?.rule).toBe(7);
  app.write({ ".decisions/db/adr.md": "---\nstatus: accepted\n---\n" });
  utimesSync(`${app.root}/.work/g/_readiness.json`, new Date(), Date.now() / 1000 + 99);
  expect((await resume(app)).route?.rule).toBe(6);
  expect(JSON.parse(app.read(".work/g/_readiness.json")).summary.ready).toBe(1);
});

test("the list refreshes stale caches only, and never the manifest", async () => {
  const app = group(
    { "WD-01": "DRAFT" },
    { ".work/g/manifest.md": "| WD | x |\n", ".work/_refs/a": "" },
  );
  expect((await listWork(app)).data).toMatchObject({ groups: [{ group: "g" }], refreshed: 1 });
  utimesSync(`${app.root}/.work/g/_readiness.json`, new Date(), Date.now() / 1000 + 99);
  expect((await listWork(app)).data.refreshed).toBe(0);
  expect(app.read(".work/g/manifest.md")).toBe("| WD | x |\n");
});

test("the briefing of a large, troubled group fits a screen", async () => {
  const ids = Array.from({ length: 60 }, (_, at) => `WD-${at + 10}`);
  const markers = ids.map((id) => [`.work/g/_dispatch-${id}.json`, "{}"]);
  const states = ["DRAFT", "IMPLEMENTING", "DRAFT kb:x"];
  const wds = Object.fromEntries(ids.map((id, at) => [id, states[at % 3]!]));
  const data = await resume(group(wds, Object.fromEntries(markers)));
  expect(groupBriefing(data).length).toBeLessThanOrEqual(25);
  expect(data.route?.options.map(({ id }) => id).slice(3)).toEqual(["investigate"]);
});
