import { cpSync } from "node:fs";
import { join } from "node:path";
import { Agent, agentAt, folder, type Project, shop, workGroup } from "@peaks/testkit";
import { expect, test } from "vitest";

/** Every write ends in a rename, so this ends the process just before its nth write lands. */
const crashBefore = (nth: number) => `
  const fs = require("node:fs");
  const { renameSync } = fs;
  let left = ${nth};
  fs.renameSync = (...args) => (--left === 0 ? process.exit(137) : renameSync(...args));`;

/** The states, cycle notes, mode and closing files, which a crash must not change. */
function standing(project: Project): string[] {
  return Object.entries(project.at(".peaks").snapshot())
    .flatMap(([path, text]) =>
      (text.match(/^- state: .*|QA return-to-rd cycle \d|^# Handoff|^- .*, passed\)/gm) ?? [])
        .filter(() => path.endsWith(".md"))
        .map((fact) => `${path.split("/").slice(2).join("/")} ${fact}`),
    )
    .sort();
}

/** Cuts a command short at each write until its step shows, and runs it again each time. */
async function survivesCrashes(project: Project, ...args: string[]): Promise<void> {
  const copy = (): Project => {
    const twin = folder();
    cpSync(project.root, twin.root, { recursive: true });
    return twin;
  };
  const look = async (at: Project) => (await at.peaks("next", "--rid", "a")).data.step?.command;
  const whole = copy();
  await whole.ok(...args);
  const expected = [standing(whole), await look(whole)];

  for (let nth = 1; ; nth++) {
    const crashed = copy();
    const preload = join(folder({ "crash.cjs": crashBefore(nth) }).root, "crash.cjs");
    const { status } = await crashed.withEnv({ NODE_OPTIONS: `--require "${preload}"` }).cli(args);
    expect(status).toBe(137);
    const landed = standing(crashed).join() === standing(whole).join();
    if (!landed) await crashed.ok(...args);
    expect([standing(crashed), await look(crashed)], `write ${nth}`).toEqual(expected);
    if (landed) return;
  }
}

test("a start that is cut short keeps its mode", async () => {
  await survivesCrashes(shop(), "start", "A", "--mode", "full-auto");
});

test("a close that is cut short is finished by advancing again", async () => {
  await survivesCrashes((await agentAt("qa", "--id", "a")).work().project, "advance");
});

test("a return that is cut short starts one repair cycle", async () => {
  const report = "- A1: pass\n- A2: fail\n\nverdict: return-to-rd\n";
  const { project } = (await agentAt("qa", "--id", "a")).work({ "test-report": report });
  await survivesCrashes(project, "advance");
});

test("a close that never reached its work definition does when advanced again", async () => {
  const project = shop(workGroup("g", { "WD-01": "DRAFT" }));
  await project.ok("work", "plan", "g", "WD-01", "--mode", "full-auto");
  const agent = new Agent(project, await project.ok("next", "--rid", "g--wd-01"));
  await agent.until("done");
  project.edit(".work/g/WD-01.md", "COMPLETE", "IMPLEMENTING");
  expect((await agent.advance()).data.wd.status).toBe("COMPLETE");
});

test("a step that is cut short has its skeletons once it shows", async () => {
  const agent = (await agentAt("prd")).work();
  for (let nth = 1; agent.step.id === "prd"; nth++) {
    const preload = join(folder({ "crash.cjs": crashBefore(nth) }).root, "crash.cjs");
    await agent.project.withEnv({ NODE_OPTIONS: `--require "${preload}"` }).cli(["advance"]);
    await agent.next();
  }
  expect(agent.step.write.map(({ path }) => agent.project.has(path))).toEqual([true, true]);
});
