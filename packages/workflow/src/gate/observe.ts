import type { CheckName } from "@peaks/checks";
import { checkNames, findChecks, workingFiles } from "@peaks/checks";
import type { Observations, Trial } from "@peaks/gates";
import { atLeast, awaitsApproval, checksToRun, judge } from "@peaks/gates";
import { isLight } from "@peaks/gates/documents";
import type { Policy, Request } from "@peaks/requests";
import { openRequests } from "@peaks/requests";
import type { Checks, Context } from "@peaks/runtime-fs";
import { askLinks } from "../links.js";
import type { Loaded } from "../load.js";
import { alterations, memberAlterations, policyAtBase, policyOf } from "../policy.js";
import type { CheckRuns } from "./run-checks.js";
import { runChecks } from "./run-checks.js";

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

const NO_SCOPE =
  'The plan names no source file under "## Scope", so coverage is that of the whole project.';

function rivalRefactor(root: string, { id }: Request): string | undefined {
  const underWay = openRequests(root).filter(
    ({ type, documents }) => type === "refactor" && (documents.rd?.state ?? "draft") !== "draft",
  );
  return underWay.find((other) => other.id !== id)?.id;
}

interface Rules {
  /** The project's checks, each a command line. */
  commands: Checks;
  /** How they differ from those that the request began with. */
  altered: string[];
  policy?: Policy;
}

function readRules(ctx: Context, loaded: Loaded): Rules {
  const { type, config } = loaded.request;
  const files = workingFiles(ctx.root);
  const commands = isLight(type) ? {} : findChecks(files, config);
  const [before, now] = [policyAtBase(ctx, loaded), policyOf(files, config)];
  return {
    commands,
    altered: [...alterations(before, now, type === "refactor"), ...memberAlterations(loaded)],
    policy: { ...(before ?? now), checks: now.checks, refactorCoverage: now.refactorCoverage },
  };
}

/** The checks that can run. Changed-only tests cannot if they need a base commit and there is none. */
function availableChecks(
  commands: Checks,
  { tests }: Attempt,
  commit?: string | null,
): CheckName[] {
  const partial = tests !== "full" && (commit || !commands.testChanged?.includes("{base}"));
  return checkNames.filter((name) => commands[name] && (name !== "testChanged" || partial));
}

/** Whether running the checks could serve any end. One that was altered first needs the user's word. */
function worthChecking(trial: Trial, { thorough, confirm }: Attempt, altered: string[]): boolean {
  // Judging first also reads the working tree, so that the lock is never held for that.
  const hopeless = judge(trial).some(({ code }) => code === "OUT_OF_ORDER" || code === "NO_CHANGE");
  return Boolean((!hopeless || thorough) && (altered.length === 0 || confirm));
}

/** Gathers what a gate needs beyond the documents, running the checks that are due. It takes no lock. */
export async function observe(ctx: Context, loaded: Loaded, attempt: Attempt): Promise<Observed> {
  const { request, code, bench } = loaded;
  const { gate } = attempt;
  const commit = bench.base?.commit;
  const linked = (await askLinks(ctx, (link) => link.problems?.(ctx, { ...loaded, gate }))).flat();
  const approving = gate === "spec-locked" && awaitsApproval(request);
  const { commands, altered, policy }: Rules =
    approving || atLeast(gate, "implemented")
      ? readRules(ctx, loaded)
      : { commands: {}, altered: [] };
  const available = availableChecks(commands, attempt, commit);
  const rival = approving ? rivalRefactor(ctx.root, request) : undefined;
  const seen: Observations = { available, altered, results: [], linked, rivalRefactor: rival };

  const trial: Trial = { ...attempt, request, code, observed: seen };
  const needed = worthChecking(trial, attempt, altered) ? checksToRun(trial, available) : [];
  const withBase = (text = ""): string => text.replaceAll("{base}", commit ?? "HEAD");
  const due = available
    .filter(
      (name) => needed.includes(name) && !(attempt.tests === "none" && name.startsWith("test")),
    )
    .map((name) => ({
      name,
      command: withBase(commands[name]),
      definition: withBase(policy?.checks[name]),
    }));
  const runs = await runChecks(ctx, loaded, due, policy?.checks.test);

  const observed = { ...seen, results: runs.results };
  if (runs.coverage) {
    const { scopeCoverage } = await import("./scope-coverage.js");
    observed.coverage = await scopeCoverage(ctx.root, request, runs.coverage);
    if (observed.coverage?.of === "the project") runs.warnings.push(NO_SCOPE);
  }
  return { observed, runs, policy };
}
