import type { CheckResult, Problem } from "@peaks/gates";
import { nextCommand } from "@peaks/gates";
import type { Target } from "@peaks/requests";
import { requireRequest } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { PeaksError } from "@peaks/runtime-fs";
import { inspectGate } from "../gate/inspect.js";
import type { PrintedProblem } from "../gate/refusal.js";
import { printed, refusal } from "../gate/refusal.js";
import { load } from "../load.js";

/** The failure and the way out that a negative result carries. */
function verdictOn(
  subject: string,
  id: string,
  problems: readonly Problem[],
): Pick<Report, "failure" | "nextActions"> {
  if (problems.length === 0) return {};
  const { code, message, nextActions } = refusal(subject, problems, nextCommand(id));
  return { failure: { code, message }, nextActions };
}

export interface SliceCheck {
  requestId: string;
  boundaryReady: boolean;
  stages: { name: string; status: CheckResult["status"] | "skipped" }[];
  problems: PrintedProblem[];
}

/** Everything that RD's boundary needs, in one call. No state changes. */
export async function checkSlice(
  ctx: Context,
  options: Target & { runTests?: boolean; skipTests?: boolean },
): Promise<Report<SliceCheck>> {
  if (options.runTests && options.skipTests)
    throw new PeaksError("USAGE", "Give --run-tests or --skip-tests, not both.");
  const loaded = await load(ctx, requireRequest(ctx, options));
  const { id, evidence } = loaded.request;
  const tests = options.runTests ? "full" : options.skipTests ? "none" : undefined;
  const { results, warnings, ...found } = await inspectGate(ctx, loaded, {
    gate: "qa-handoff",
    thorough: true,
    tests,
  });
  const aboutTests = ({ code, key }: Problem): boolean =>
    code === "CHECK_FAILED" && (key === undefined || key === "no-tests");
  const problems = found.problems.filter((problem) => !(options.skipTests && aboutTests(problem)));

  const ran = (...names: string[]): SliceCheck["stages"][number]["status"] => {
    const statuses = results
      .filter(({ name }) => names.includes(name))
      .map(({ status }) => (status === "voided" ? "failed" : status));
    return statuses.find((status) => status !== "passed") ?? statuses[0] ?? "skipped";
  };
  const reviews = evidence.filter(({ spec }) => spec.step === "review").map(({ path }) => path);
  const unless = (failed: boolean): "failed" | "passed" => (failed ? "failed" : "passed");
  const stages: SliceCheck["stages"] = [
    { name: "typecheck", status: ran("typecheck", "lint") },
    {
      name: "unit-tests",
      status: problems.some(({ key }) => key === "no-tests")
        ? "not-found"
        : ran("test", "testChanged"),
    },
    {
      name: "review-fanout",
      status:
        reviews.length > 0
          ? unless(problems.some(({ path = "" }) => reviews.includes(path)))
          : "skipped",
    },
    {
      name: "gate-verify-pipeline",
      status: unless(problems.some(({ code }) => code !== "CHECK_FAILED")),
    },
  ];
  const data = {
    requestId: id,
    boundaryReady: problems.length === 0,
    stages,
    problems: problems.map(printed),
  };
  return { data, warnings, ...verdictOn(`${id} is not ready for QA`, id, problems) };
}

export interface Verification {
  requestId: string;
  complete: boolean;
  violations: PrintedProblem[];
  bypasses: string[];
}

/** Checks every gate through the QA verdict. No state changes. */
export async function verifyPipeline(ctx: Context, target: Target): Promise<Report<Verification>> {
  const loaded = await load(ctx, requireRequest(ctx, target));
  const { id, proof } = loaded.request;
  const blocked: Problem[] =
    proof.closed?.outcome === "blocked"
      ? [{ code: "REVIEW_BLOCKED", message: "It was closed as blocked." }]
      : [];
  const { problems, warnings } = proof.closed
    ? { problems: blocked, warnings: [] }
    : await inspectGate(ctx, loaded, { gate: "close" });
  const bypasses = proof.waivers.map(({ message }) => message);
  const data = {
    requestId: id,
    complete: problems.length === 0,
    violations: problems.map(printed),
    bypasses,
  };
  return { data, warnings, ...verdictOn(`${id} is not complete`, id, problems) };
}
