import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { errorMessage } from "@peaks/runtime-fs";
import { boardHead, boardRows } from "../board-cost.js";
import { caseName } from "../case.js";
import { cases, forgotten, unmeasured } from "../cases/index.js";
import { contextHead, contextRows } from "../context-cost.js";
import { type Bench, measure } from "../measure.js";
import { type Options, readOptions } from "../options.js";
import { proofHead, proofRows } from "../proof-cost.js";
import { type Cell, tableRow, timeCells, timeHead } from "../report.js";
import { Stage } from "../stage.js";
import { Stopwatch } from "../stopwatch.js";
import { syncHead, syncRows } from "../sync-cost.js";

function fail(error: unknown): void {
  console.error(errorMessage(error));
  process.exitCode = 1;
}

function print(cells: Cell[]): void {
  console.log(tableRow(cells));
  if (cells.some((cell) => cell.missed)) process.exitCode = 1;
}

async function printTables(bench: Bench, folder: string, options: Options): Promise<void> {
  const small = new Stage(folder, "small", options.seed);
  const medium = new Stage(folder, "medium", options.seed);
  const large = new Stage(folder, "large", options.seed);
  console.log(`Seed ${options.seed}, Node ${process.versions.node}.`);
  if (options.context) {
    console.log(`\n${contextHead}`);
    await contextRows(small, large).then((rows) => rows.forEach(print), fail);
  }
  if (options.proof) {
    console.log(`\n${proofHead}`);
    await proofRows(small, large).then((rows) => rows.forEach(print), fail);
  }
  if (options.sync) {
    console.log(`\n${syncHead}`);
    await syncRows(bench, small).then((rows) => rows.forEach(print), fail);
  }
  if (options.board) {
    console.log(`\n${boardHead}`);
    await boardRows(large).then((rows) => rows.forEach(print), fail);
  }
  if (options.cases.length > 0) console.log(`\n${timeHead}`);
  for (const each of options.cases) {
    const on = (stage: Stage) => measure(bench, stage, each, options.runs(each));
    try {
      print(
        timeCells(each, {
          small: await on(small),
          medium: await on(medium),
          large: await on(large),
        }),
      );
    } catch (error) {
      print([{ text: caseName(each) }, { text: "**FAILED**" }]);
      fail(error);
    }
    if (options.keep) for (const stage of [small, medium, large]) await stage.enter(each.scene);
  }
}

async function main(options: Options): Promise<void> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "peaks-bench-")));
  process.on("SIGINT", () => process.exit(130));
  process.on("exit", () => {
    if (options.keep) console.log(`\nThe projects are in ${folder}.`);
    else rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });
  const bench = { stopwatch: new Stopwatch(), emptyScript: join(folder, "empty.cjs") };
  writeFileSync(bench.emptyScript, "");
  await printTables(bench, folder, options).finally(() => bench.stopwatch.close());
  if (options.cases.length === cases.length) {
    for (const [name, why] of Object.entries(unmeasured))
      console.log(`\n\`${name}\` is left out: ${why}.`);
  }
  for (const name of forgotten())
    fail(`\`${name}\` has no case. Add one in tools/bench/src/cases.`);
}

Promise.resolve(process.argv.slice(2)).then(readOptions).then(main).catch(fail);
