import assert from "node:assert/strict";
import { type Project, peaksBin } from "@peaks/testkit/drive";
import { type Case, caseName, isShown, words } from "./case.js";
import type { Stage } from "./stage.js";
import { program, type Stopwatch, type Timed } from "./stopwatch.js";

export interface Figures {
  /** The median time, and that of the empty script run between the same calls. */
  ms: number;
  emptyMs: number;
  megabytes: number;
  outputBytes: number;
}

export interface Bench {
  stopwatch: Stopwatch;
  emptyScript: string;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
  return middle.reduce((sum, value) => sum + value) / middle.length;
}

/** A figure that the process gave about itself. */
function reported({ stderr }: Timed, name: string): number {
  const line = stderr.split("\n").find((each) => each.startsWith(`${name} `));
  return Number(line?.slice(name.length) ?? assert.fail(`No ${name} in: ${stderr}`));
}

function checkRuns(project: Project): string {
  return project.has("runs") ? project.read("runs") : "";
}

/** Runs a case once from its scene, and throws unless it did its work. */
async function call(bench: Bench, stage: Stage, each: Case, node: string[] = []): Promise<Timed> {
  const project = await stage.enter(each.scene, { asItIs: each.repeated });
  const runsBefore = checkRuns(project);
  const args = each.call
    ? [...node, program("call"), each.line, String(stage.scale)]
    : [...node, peaksBin, ...words(each.line), ...(each.plain ? [] : ["--json"])];
  const { root: cwd, env } = project;
  const timed = await bench.stopwatch.time({ args, cwd, env, input: each.input });
  const name = `${caseName(each)} at scale ${stage.scale}`;
  assert(
    timed.status === 0 && isShown(each, timed.stdout, stage.scale),
    `${name} should show ${each.shows}. It exited ${timed.status} with:\n${timed.stdout.slice(0, 2000)}${timed.stderr}`,
  );
  // A hook exits 0 whatever happens, and tells of a fault on stderr.
  assert(!each.input || /^(\npeak-kb \d+\n)?$/.test(timed.stderr), `${name}: ${timed.stderr}`);
  const { writes } = each;
  assert(
    !writes || stage.written(each.scene).some((path) => writes.test(path)),
    `${name} should write ${writes}.`,
  );
  const ranChecks = checkRuns(project) !== runsBefore;
  assert(ranChecks === !!each.runsChecks, `${name} ${ranChecks ? "ran" : "skipped"} the checks.`);
  return timed;
}

/** Measures one case on one size of project. The first call warms up, and gives the memory. */
export async function measure(
  bench: Bench,
  stage: Stage,
  each: Case,
  runs: number,
): Promise<Figures> {
  const { root: cwd, env } = await stage.enter(each.scene);
  const first = await call(bench, stage, each, ["--require", program("peak-memory")]);
  const [own, empty]: [number[], number[]] = [[], []];
  for (let run = 0; run < runs; run++) {
    const timed = await call(bench, stage, each);
    const { ms } = await bench.stopwatch.time({ args: [bench.emptyScript], cwd, env });
    // A library is loaded once and called often, so its loading is left out.
    own.push(each.call ? ms + reported(timed, "call-ms") : timed.ms);
    empty.push(ms);
  }
  return {
    ms: median(own),
    emptyMs: median(empty),
    megabytes: reported(first, "peak-kb") / 1024,
    outputBytes: Buffer.byteLength(first.stdout),
  };
}
