import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { newSeed } from "@peaks/testkit/drive";
import { caseName } from "../case.js";
import { budgetCases } from "../cases/budgets.js";
import { measure } from "../measure.js";
import { type Cell, tableRow, timeCells, timeHead } from "../report.js";
import { Stage } from "../stage.js";
import { Stopwatch } from "../stopwatch.js";

async function main(folder: string, stopwatch: Stopwatch): Promise<void> {
  const { values, positionals: filters } = parseArgs({
    allowPositionals: true,
    options: {
      budgets: { type: "boolean" },
      keep: { type: "boolean" },
      runs: { type: "string" },
      seed: { type: "string", default: newSeed() },
    },
  });
  if (!/^[1-9]\d*$/.test(values.runs ?? "1")) throw new Error("--runs takes a number, 1 or more.");
  const wanted = (name: string): boolean =>
    filters.length === 0 || filters.some((filter) => name.includes(filter));
  const cases = budgetCases.filter((each) => wanted(caseName(each)));
  if (cases.length === 0) throw new Error(`No case matches ${filters.join(" or ")}.`);

  const bench = { stopwatch, emptyScript: join(folder, "empty.cjs") };
  writeFileSync(bench.emptyScript, "");
  const small = new Stage(folder, "small", values.seed);
  const medium = new Stage(folder, "medium", values.seed);
  const large = new Stage(folder, "large", values.seed);
  const print = (cells: Cell[]): void => {
    console.log(tableRow(cells));
    if (cells.some((cell) => cell.missed)) process.exitCode = 1;
  };

  console.log(`Seed ${values.seed}, Node ${process.versions.node}.\n\n${timeHead}`);
  for (const each of cases) {
    const runs = Number(values.runs ?? (each.budget ? 11 : 3));
    const on = (stage: Stage) => measure(bench, stage, each, runs);
    print(
      timeCells(each, { small: await on(small), medium: await on(medium), large: await on(large) }),
    );
  }
  if (values.keep) {
    for (const stage of [small, medium, large])
      for (const each of cases) await stage.enter(each.scene);
    console.log(`\nThe projects are in ${folder}.`);
  }
}

const folder = realpathSync(mkdtempSync(join(tmpdir(), "peaks-bench-")));
const stopwatch = new Stopwatch();
main(folder, stopwatch).finally(() => {
  stopwatch.close();
  if (!process.argv.includes("--keep")) rmSync(folder, { recursive: true, force: true });
});
