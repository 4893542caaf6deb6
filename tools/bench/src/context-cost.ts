import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Agent, type Envelope, type Project, workspaceRoot } from "@peaks/testkit/drive";
import { type Cell, judged, tableHead } from "./report.js";
import { sealed, seasoned } from "./scenes.js";
import type { Stage } from "./stage.js";

/** The skills that a request's own steps load. */
const skillsOf = {
  small: ["solo", "prd", "rd"],
  full: ["solo", "prd", "ui", "rd", "qa", "sc", "txt"],
};

export const contextHead: string = tableHead("Context cost", "Small", "Large", "Budget");

/** What each call of a feature prints, from the first `resume` to its handoff. */
async function featureOutputs(project: Project, flags = ""): Promise<string[]> {
  const outputs: string[] = [];
  const call = async (line: string | undefined): Promise<Envelope> => {
    const envelope = await project.follow(line);
    outputs.push(`${JSON.stringify(envelope)}\n`);
    assert(envelope.ok, outputs.at(-1));
    return envelope;
  };
  await call("peaks resume");
  let last = await call(`peaks start "Add a percentage discount" --mode full-auto${flags}`);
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

const skills = join(workspaceRoot, "skills");
const skillText = (name: string): string => readFileSync(join(skills, name, "SKILL.md"), "utf8");
const bytes = (texts: string[]): number => Buffer.byteLength(texts.join(""));

async function costsOn(stage: Stage): Promise<[title: string, value: number, budget: number][]> {
  const small = await featureOutputs(await stage.enter(seasoned), " --small");
  const full = await featureOutputs(await stage.enter(seasoned));
  const open = await stage.enter(sealed);
  const textOf = (roles: string[]): number =>
    bytes(roles.map((role) => skillText(`peaks-${role}`)));
  const descriptions = readdirSync(skills).map(
    (name) =>
      /^description: (.+)$/m.exec(skillText(name))?.[1] ??
      assert.fail(`${name} has no description.`),
  );
  return [
    ["Calls for a small request", small.length, 5],
    ["Their `--json` output, bytes", bytes(small), 3000],
    ["Its skill text, bytes", textOf(skillsOf.small), 7000],
    ["Calls for a full feature", full.length, 7],
    ["Their `--json` output, bytes", bytes(full), 6000],
    ["Its skill text, bytes", textOf(skillsOf.full), 12_000],
    ["`resume` briefing, bytes", await briefingBytes(open), 1500],
    ["`resume --json`, bytes", await briefingBytes(open, "--json"), 1500],
    ["All skill descriptions, characters", descriptions.join("").length, 1100],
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
