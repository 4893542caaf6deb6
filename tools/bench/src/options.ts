import { parseArgs } from "node:util";
import { newSeed } from "@peaks/testkit/drive";
import { type Case, caseName } from "./case.js";
import { cases } from "./cases/index.js";

export interface Options {
  cases: Case[];
  /** Whether the context-cost table is wanted. */
  context: boolean;
  /** Whether the table of what a proof costs is wanted. */
  proof: boolean;
  /** Whether the table of what a sync costs is wanted. */
  sync: boolean;
  /** Whether the board's table is wanted. */
  board: boolean;
  runs(each: Case): number;
  seed: string;
  keep: boolean;
}

export function readOptions(args: string[]): Options {
  const { values, positionals: filters } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      budgets: { type: "boolean", default: false },
      keep: { type: "boolean", default: false },
      runs: { type: "string" },
      seed: { type: "string", default: newSeed() },
    },
  });
  if (!/^[1-9]\d*$/.test(values.runs ?? "1")) throw new Error("--runs takes a number, 1 or more.");
  const wanted = (name: string): boolean =>
    filters.length === 0 || filters.some((filter) => name.includes(filter));
  const chosen = cases.filter((each) => wanted(caseName(each)) && (each.budget || !values.budgets));
  const [context, proof, sync] = [wanted("context"), wanted("prove"), wanted("sync")];
  const board = filters.length === 0 || filters.includes("browser");
  if (chosen.length === 0 && !context && !proof && !sync && !board)
    throw new Error(`No case matches ${filters.join(" or ")}.`);
  return {
    cases: chosen,
    context,
    proof,
    sync,
    board,
    runs: (each) => Number(values.runs ?? (each.budget ? 11 : 3)),
    seed: values.seed,
    keep: values.keep,
  };
}
