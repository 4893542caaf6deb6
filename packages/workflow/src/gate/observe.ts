import { isLight } from "@peaks/artifacts";
import { type CheckName, checkNames, findChecks, workingFiles } from "@peaks/checks";
import {
  atLeast,
  awaitsApproval,
  checksToRun,
  judge,
  type Observations,
  type Trial,
} from "@peaks/gates";
import { openRequests, type Policy, type Request } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { askLinks } from "../links/index.js";
import type { Loaded } from "../load.js";
import { alterations, memberAlterations, policyAtBase, policyOf } from "../policy.js";
import { type CheckRuns, type DueCheck, runChecks } from "./run-checks.js";

/** One try at a gate, as the user asked for it. */
export interface Attempt extends Pick<Trial, "gate" | "by" | "asks" | "confirm" | "reaffirm"> {
  /** Run the checks even if the gate is sure to refuse. */
  thorough?: boolean;
  /** Overrides which tests run. */
  tests?: "full" | "none";
}

export interface Observed {
  observed: Observations;
  runs: CheckRuns;
  /** The rules to hold the request to from here on, if the gate passes. */
  policy?: Policy;
}

function rivalRefactor(root: string, { id }: Request): string | undefined {
  const underWay = openRequests(root).filter(
    ({ type, documents }) => type === "refactor" && (documents.rd?.state ?? "draft") !== "draft",
  );
  return underWay.find((other) => other.id !== id)?.id;
}

/** Gathers what a gate needs beyond the documents, running the checks that are due. It takes no lock. */
export async function observe(ctx: Context, loaded: Loaded, attempt: Attempt): Promise<Observed> {
  const { request, code, bench } = loaded;
  const { gate } = attempt;
  const linked = (await askLinks((link) => link.problems?.(ctx, { ...loaded, gate }))).flat();
  const approving = gate === "spec-locked" && awaitsApproval(request);
  const usesChecks = approving || atLeast(gate, "implemented");
  const files = workingFiles(ctx.root);
  const checks = usesChecks && !isLight(request.type) ? findChecks(files, request.config) : {};
  const [before, now] = usesChecks
    ? [policyAtBase(ctx, loaded), policyOf(files, request.config)]
    : [];

  const commit = bench.base?.commit;
  const partial = attempt.tests !== "full" && (commit || !checks.testChanged?.includes("{base}"));
  const available = checkNames.filter(
    (name) => checks[name] && (name !== "testChanged" || partial),
  );
  const altered = now
    ? [...alterations(before, now, request.type === "refactor"), ...memberAlterations(loaded)]
    : [];
  const rival = approving ? rivalRefactor(ctx.root, request) : undefined;
  const seen: Observations = { available, altered, results: [], linked, rivalRefactor: rival };

  // Judging first also reads the working tree, so that the lock is never held for that.
  const trial: Trial = { ...attempt, request, code, observed: seen };
  const hopeless = judge(trial).some(
    (problem) => problem.code === "OUT_OF_ORDER" || problem.code === "NO_CHANGE",
  );
  const skip = (hopeless && !attempt.thorough) || (altered.length > 0 && !attempt.confirm);
  const wanted = (name: CheckName): boolean =>
    !skip &&
    checksToRun(trial, available).includes(name) &&
    !(attempt.tests === "none" && name.startsWith("test"));
  const due = available.filter(wanted).map((name): DueCheck => {
    const fill = (text = ""): string => text.replaceAll("{base}", commit ?? "HEAD");
    return { name, command: fill(checks[name]), definition: fill(now?.checks[name]) };
  });
  const runs = await runChecks(ctx, loaded, due, now?.checks.test);

  const percent =
    runs.coverage &&
    (await (await import("./scope-coverage.js")).scopeCoverage(ctx.root, request, runs.coverage));
  const coverage =
    percent === undefined ? undefined : { percent, needed: request.config.refactorCoverage };
  const policy = now && {
    ...(before ?? now),
    checks: now.checks,
    refactorCoverage: now.refactorCoverage,
  };
  return { observed: { ...seen, results: runs.results, coverage }, runs, policy };
}
