import assert from "node:assert/strict";
import { Agent, type Files, type Project } from "@peaks/testkit/drive";
import { sourceFiles, times, unit } from "./generate.js";
import { type Cell, ratioRows } from "./report.js";
import type { Scene, Stage } from "./stage.js";

export const proofHead =
  "| Times one plain run of the suite | Small | Large | Budget |\n|---|--:|--:|--:|";

/** A file of five tests, which take a second together. */
const testFile = (name: string, expected: string): string =>
  `const { test } = require("node:test");
const assert = require("node:assert");
const cart = require("../cart.js");
${times(5, (index) => `test("${name} ${index}", async () => {\n  await new Promise((wake) => setTimeout(wake, 200));\n  assert(${index === 0 ? expected : "cart.total"});\n});`).join("\n")}
`;

/** Ten such files, and on the large project 1,000 installed packages of 100 files each. */
const suite: Scene = {
  commit: (scale, random) => ({
    ...sourceFiles(unit.files * scale, random),
    ...Object.fromEntries(
      times(10, (index) => [`test/${index}.test.js`, testFile(`old ${index}`, "cart.total")]),
    ),
    ...Object.fromEntries(
      times(1000 * scale, (index) => [`node_modules/p${Math.floor(index / 100)}/${index}.js`, ""]),
    ),
    ".gitignore": "node_modules\n",
    "package.json": JSON.stringify({
      scripts: { test: "node --test --test-concurrency=1 test/*.test.js" },
    }),
    "cart.js": "exports.total = 1;\n",
  }),
};

const change = (round: number): Files => ({
  "cart.js": `exports.total = 1;\nexports.discount = ${round};\n`,
  "test/new.test.js": testFile("new", "cart.discount"),
});

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

async function succeeds(project: Project, line: string): Promise<void> {
  const { status, stdout, stderr } = await project.shell(line);
  assert.equal(status, 0, stdout + stderr);
}

/** A second checkout, a copy of the packages in place of an install, and two whole runs. */
const BY_HAND = `npm test && git worktree add -q --detach ../by-hand && cp -r node_modules ../by-hand &&
cp test/new.test.js ../by-hand/test && ! (cd ../by-hand && npm test) && git worktree remove --force ../by-hand`;

async function request(project: Project): Promise<number> {
  const agent = await (await Agent.start(project)).until("plan");
  await agent.work({ "test-cases": "- A1: `new 0`\n- A2: `new 1`\n" }).advance();
  project.write(change(2));
  // The later gates run no tests, and are timed all the same.
  return timed(async () =>
    assert.equal(await agent.advance().then(() => agent.finish()), "passed"),
  );
}

async function ratios(stage: Stage): Promise<number[]> {
  const entered = await stage.enter(suite, { asItIs: true });
  const project = entered.withEnv({ TMPDIR: entered.env.HOME }).write(change(1));
  const plain = await timed(() => succeeds(project, "npm test"));
  const prove = () => timed(() => project.ok("prove"));
  const spent = [await prove(), await prove(), await timed(() => succeeds(project, BY_HAND))];
  await succeeds(project, "git checkout -q . && rm test/new.test.js");
  return [...spent, await request(project)].map((ms) => ms / plain);
}

const rows: [name: string, budget?: number][] = [
  ["`prove`", 1.3],
  ["`prove` again"],
  ["The same by hand"],
  ["A request, from `implement` on", 1.5],
];

/** What a proof costs beside the suite, for a change that adds a tenth to it. */
export async function proofRows(small: Stage, large: Stage): Promise<Cell[][]> {
  return ratioRows(rows, [await ratios(small), await ratios(large)]);
}
