import type { CheckResult, Problem } from "@peaks/gates";
import { judge } from "@peaks/gates";
import { writeProof } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import type { Loaded } from "../load.js";
import { onBench, withRequest } from "../load.js";
import type { Attempt } from "./observe.js";
import { observe } from "./observe.js";
import { recordRuns } from "./run-checks.js";

export interface Inspection {
  problems: Problem[];
  results: readonly CheckResult[];
  warnings: string[];
}

/** Judges a gate without passing it. Only the receipts of the checks that it ran are written. */
export async function inspectGate(
  ctx: Context,
  loaded: Loaded,
  attempt: Omit<Attempt, "by">,
): Promise<Inspection> {
  const direct = { ...attempt, by: "transition" } as const;
  const { observed, runs } = await observe(ctx, loaded, direct);
  if (runs.fresh.length > 0) {
    await withRequest(ctx, loaded.request, (request) => {
      recordRuns(request, runs);
      writeProof(ctx.root, request, request.proof);
    });
  }
  const problems = judge({ ...direct, ...onBench(loaded.request, runs.bench), observed });
  return { problems, results: runs.results, warnings: runs.warnings };
}
