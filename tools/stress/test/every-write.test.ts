import { cpSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { agentAt, folder, type Project, shop, workGroup } from "@peaks/testkit";
import { expect, test } from "vitest";
import { launch } from "../src/launch.js";
import { leftovers } from "../src/verify.js";

/** Kills a command at each of its writes in turn, and gives a copy of what each kill left. */
async function* killedAtEachWrite(original: Project, args: string[]): AsyncGenerator<Project> {
  for (let atWrite = 1; ; atWrite++) {
    const project = folder();
    cpSync(original.root, project.root, { recursive: true });
    const { killed } = await launch(project, args, "", { atWrite });
    if (!killed) return expect(atWrite).toBeGreaterThan(2);
    // As if the seconds had passed in which a lock is found dead.
    for (const path of leftovers(project)) utimesSync(join(project.root, path), 1, 1);
    yield project;
  }
}

test("the advance that closes a request can be run again after any write", async () => {
  const { project: original, rid } = (await agentAt("qa")).work();
  const args = ["advance", "--rid", rid];
  for await (const project of killedAtEachWrite(original, args)) {
    expect((await project.ok(...args)).step.outcome).toBe("passed");
    expect(project.read(".peaks/PROJECT.md").split(rid)).toHaveLength(2);
  }
});

test("a reopening that is cut short leaves no role handed off", async () => {
  const { project: original, rid } = await agentAt("done");
  const args = ["request", "reopen", rid, "--reason", "once more", "--confirm"];
  for await (const project of killedAtEachWrite(original, args)) {
    await project.peaks(...args);
    const [{ states }] = (await project.ok("request", "list")).requests;
    expect(states).toMatchObject({ rd: "qa-handoff", sc: "draft" });
  }
});

test("an orchestrator run is never left damaged", async () => {
  const original = shop(workGroup("g", { "WD-01": "SPECIFIED" }));
  await original.ok("workspace", "init");
  for await (const project of killedAtEachWrite(original, ["work", "run", "g"])) {
    expect((await project.ok("work", "run", "g", "--requeue")).toolCalls).toHaveLength(1);
  }
});

test.for([
  ["block", "in-flight", "blocked"],
  ["skip", "blocked", "completed"],
] as const)("`orchestrator %s` leaves a WD in exactly one set", async ([verb, from, to]) => {
  const original = shop(workGroup("g", { "WD-01": "SPECIFIED" }));
  await original.ok("work", "run", "g");
  if (from === "blocked") await original.ok("work", "orchestrator", "block", "g", "WD-01");
  const args = ["work", "orchestrator", verb, "g", "WD-01", "--reason", "unclear"];
  const file = (set: string) => `.work/g/.orchestrator/${set}/WD-01.json`;
  for await (const project of killedAtEachWrite(original, args)) {
    const sets = () =>
      ["in-flight", "blocked", "completed"].filter((set) => project.has(file(set)));
    const { queued, inFlight, blocked, completed } = await project.ok(
      "work",
      "orchestrator",
      "status",
      "g",
    );
    expect([...queued, ...inFlight, ...blocked, ...completed]).toHaveLength(1);
    expect(sets()).toHaveLength(1);

    // If the record was written the command is refused, and any later write finishes the files.
    await project.peaks(...args);
    const turn = await project.ok("work", "run", "g");
    expect(turn).toMatchObject({ paused: true, toolCalls: [], [to]: [{ id: "WD-01" }] });
    expect(sets()).toEqual([to]);
    expect(project.read(file(to))).toContain("unclear");
    expect(project.read(".work/g/WD-01.md")).toContain(
      verb === "skip" ? "SPECIFIED" : "IMPLEMENTING",
    );
  }
});

test("rendering a change can be run again after any write", async () => {
  const change = { changeId: "c", why: "Why.", whatChanges: ["It"], acceptanceCriteria: ["Works"] };
  const original = shop({ "change.json": JSON.stringify(change) });
  await original.ok("openspec", "init", "--apply");
  const args = ["openspec", "render", "--request", "change.json", "--apply"];
  for await (const project of killedAtEachWrite(original, args)) {
    await project.ok(...args);
    expect((await project.ok("openspec", "validate", "c")).valid).toBe(true);
    expect(leftovers(project)).toEqual([]);
  }
});
