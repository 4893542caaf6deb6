import type { Gate, Problem } from "@peaks/gates";
import { actions, type CheckResult, judge, kindOf } from "@peaks/gates";
import { readTree } from "@peaks/git";
import type { Request, RequestRef, Subject, Target } from "@peaks/requests";
import { changedSinceClosing, keepCopy, readRequest, requireRequest } from "@peaks/requests";
import { type Context, PeaksError, type Report } from "@peaks/runtime-fs";
import { type Action, action, nameSome } from "@peaks/text";
import { apply } from "../apply.js";
import { retryOf } from "../gate/flags.js";
import { type Effort, observe } from "../gate/observe.js";
import { stopIfUnfinished, waiting } from "../gate/try.js";
import { load } from "../load.js";
import { type PrintedProblem, printed, refusal } from "../refusal.js";

/** The failure and the way out that a negative result carries. */
function verdictOn(
  subject: string,
  id: string,
  problems: readonly Problem[],
): Pick<Report, "failure" | "nextActions"> {
  if (problems.length === 0) return {};
  const { code, message, nextActions } = refusal(subject, problems, actions.next(id));
  return { failure: { code, message }, nextActions };
}

/** Judges a gate without passing it. Only what was seen and run on the way is recorded. */
async function inspect(
  ctx: Context,
  ref: RequestRef,
  gate: Gate,
  retry: Action,
  effort: Effort,
): Promise<{
  problems: Problem[];
  results: readonly CheckResult[];
  subject: Subject;
  warnings: string[];
}> {
  const gathered = await observe(ctx, await load(ctx, ref), { gate, by: "transition" }, effort);
  await stopIfUnfinished(ctx, gathered, waiting(retry, effort.wait));
  const { subject, observed, warnings } = gathered;
  await keepCopy(ctx.root, (await apply(ctx, subject, { to: "look" }, gathered)).request);
  const problems = judge({ ...subject, gate, by: "transition", observed });
  return { problems, results: observed?.results ?? [], subject, warnings };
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
  options: Target & { runTests?: boolean; skipTests?: boolean; wait?: number },
): Promise<Report<SliceCheck>> {
  if (options.runTests && options.skipTests)
    throw new PeaksError("USAGE", "Give --run-tests or --skip-tests, not both.");
  const ref = requireRequest(ctx, options);
  const { id } = ref;
  const tests = options.runTests ? undefined : options.skipTests ? "none" : "changed";
  const retry = action(
    "peaks slice check",
    "--rid",
    id,
    options.runTests && "--run-tests",
    options.skipTests && "--skip-tests",
  );
  const { results, warnings, ...found } = await inspect(
    ctx,
    ref,
    "qa-handoff",
    retryOf(retry, {}, options.sessionId),
    {
      thorough: true,
      tests,
      wait: options.wait,
    },
  );
  const aboutTests = ({ code, key }: Problem): boolean =>
    code === "CHECK_FAILED" && (key === undefined || key.startsWith("no-tests"));
  const problems = found.problems.filter((problem) => !(options.skipTests && aboutTests(problem)));

  const ran = (...kinds: string[]): SliceCheck["stages"][number]["status"] => {
    const statuses = results
      .filter(({ name, excused }) => kinds.includes(kindOf(name)) && !excused)
      .map(({ status }) => (/^(passed|timed-out|not-found)$/.test(status) ? status : "failed"));
    return statuses.find((status) => status !== "passed") ?? statuses[0] ?? "skipped";
  };
  const { evidence } = found.subject.request;
  const reviews = evidence.filter(({ spec }) => spec.step === "review").map(({ path }) => path);
  const unless = (failed: boolean): "failed" | "passed" => (failed ? "failed" : "passed");
  const stages: SliceCheck["stages"] = [
    { name: "typecheck", status: ran("build", "typecheck", "lint", "format") },
    {
      name: "unit-tests",
      status: problems.some(({ key }) => key?.startsWith("no-tests"))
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
      status: unless(
        problems.some(({ code }) => code !== "CHECK_FAILED" && code !== "NO_TESTS_RAN"),
      ),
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

/** A closed request keeps its outcome, but that speaks of its files only while they are as they passed. */
function objectionsToClosed(ctx: Context, request: Request): Problem[] {
  if (request.state.closed?.outcome === "blocked")
    return [{ code: "REVIEW_BLOCKED", message: "It was closed as blocked." }];
  const changed = changedSinceClosing(readTree(ctx), request);
  const message = `Since it passed, there have been changes to ${nameSome(changed)}.`;
  return changed.length > 0 ? [{ code: "CHANGED_SINCE_PASSED", message }] : [];
}

/** Checks every gate through the QA verdict, for the code that is here. No state changes. */
export async function verifyPipeline(
  ctx: Context,
  target: Target & { wait?: number },
): Promise<Report<Verification>> {
  const request = readRequest(ctx.root, requireRequest(ctx, target), ctx.env);
  const { id, state } = request;
  const retry = retryOf(
    action("peaks workflow verify-pipeline", "--rid", id),
    {},
    target.sessionId,
  );
  const { problems, warnings } = state.closed
    ? { problems: objectionsToClosed(ctx, request), warnings: [] }
    : await inspect(ctx, request, "close", retry, { wait: target.wait });
  const bypasses = state.waivers.map(({ message }) => message);
  const data = {
    requestId: id,
    complete: problems.length === 0,
    violations: problems.map(printed),
    bypasses,
  };
  return { data, warnings, ...verdictOn(`${id} is not complete`, id, problems) };
}
