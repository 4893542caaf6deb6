import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Agent, type Envelope, type Project, workspaceRoot } from "@peaks/testkit/drive";
import { type Cell, judged, tableHead } from "./report.js";
import { sealed, seasoned } from "./scenes.js";
import type { Stage } from "./stage.js";

/** The skills that a feature's own steps do not load. */
const otherSkills = ["peaks-resume", "peaks-work"];

export const contextHead: string = tableHead("Context cost", "Small", "Large", "Budget");

/** What each call of a feature prints, from the first `resume` to the memory that follows its handoff. */
async function featureOutputs(project: Project): Promise<string[]> {
  const outputs: string[] = [];
  const call = async (line: string | undefined): Promise<Envelope> => {
    const envelope = await project.follow(line);
    outputs.push(`${JSON.stringify(envelope)}\n`);
    assert(envelope.ok, outputs.at(-1));
    return envelope;
  };
  await call("peaks resume");
  let last = await call('peaks start "Add a percentage discount" --mode full-auto');
  while (last.data.step.command)
    last = await call(new Agent(project, last.data).work().step.command);
  assert.equal(last.data.step.outcome, "passed");
  for (const line of last.nextActions) await call(line);
  return outputs;
}

async function briefingBytes(project: Project, ...flags: string[]): Promise<number> {
  const { stdout } = await project.cli(["resume", ...flags]);
  assert.match(stdout, /--rid cart/);
  return Buffer.byteLength(stdout);
}

function skillCosts(): { textBytes: number; descriptionLength: number } {
  const folder = join(workspaceRoot, "skills");
  const costs = { textBytes: 0, descriptionLength: 0 };
  for (const name of readdirSync(folder)) {
    const text = readFileSync(join(folder, name, "SKILL.md"), "utf8");
    const [, description] = /^description: (.+)$/m.exec(text) ?? [];
    assert(description, `${name} has no description.`);
    costs.descriptionLength += description.length;
    if (!otherSkills.includes(name)) costs.textBytes += Buffer.byteLength(text);
  }
  return costs;
}

async function costsOn(stage: Stage): Promise<[title: string, value: number, budget: number][]> {
  const outputs = await featureOutputs(await stage.enter(seasoned));
  const open = await stage.enter(sealed);
  const { textBytes, descriptionLength } = skillCosts();
  return [
    ["Calls for a feature", outputs.length, 8],
    ["Their `--json` output, bytes", Buffer.byteLength(outputs.join("")), 8000],
    ["`resume` briefing, bytes", await briefingBytes(open), 1500],
    ["`resume --json`, bytes", await briefingBytes(open, "--json"), 1500],
    ["Skill text for that feature, bytes", textBytes, 12_000],
    ["All skill descriptions, characters", descriptionLength, 1100],
  ];
}

/** The rows under `contextHead`. */
export async function contextRows(small: Stage, large: Stage): Promise<Cell[][]> {
  const [few, many] = [await costsOn(small), await costsOn(large)];
  return few.map(([title, value, budget], row) => [
    { text: title },
    ...[value, Number(many[row]?.[1])].map((cost) => judged(cost, budget, String(cost))),
    { text: String(budget) },
  ]);
}
