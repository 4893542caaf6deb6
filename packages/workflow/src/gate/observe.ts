import type { Attempt, Gate, Observations } from "@peaks/gates";
import {
  approvesRefactor,
  atLeast,
  checkKey,
  checksOwed,
  isWaived,
  judge,
  obstacleAt,
  unapproved,
} from "@peaks/gates";
import { byPath, ignoredSource, requireWorkTree } from "@peaks/git";
import type { Request, Subject } from "@peaks/requests";
import { currentRules, openRequests, withCode } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { askLinks } from "../links.js";
import { planChecks } from "./plan-checks.js";
import type { Checked } from "./run-checks.js";
import { runChecks } from "./run-checks.js";

/** How far to go in running a gate's checks. */
export interface Effort {
  /** Run them even if the gate is sure to refuse. */
  thorough?: boolean;
  /** Overrides which tests run. */
  tests?: "full" | "none";
  /** The seconds to wait for them. */
  wait?: number;
}

/** What was gathered for a gate: the observations to decide on, and what else came of running its checks. */
export interface Gathered extends Pick<Checked, "borrowed" | "unfinished"> {
  observed?: Observations;
}

const NO_SCOPE =
  'The plan names no source file under "## Scope", so coverage is that of the whole project.';
const NO_BASE =
  "No commit is older than this request, so the rules about what changed were skipped.";

function rivalRefactor(root: string, { id }: Request): string | undefined {
  return openRequests(root).find(
    (other) =>
      other.id !== id &&
      other.state.type === "refactor" &&
      (other.state.roles.rd ?? "draft") !== "draft",
  )?.id;
}

/** Whether running the checks could serve any end. One that was altered first needs the user's word. */
function isWorthChecking(attempt: Attempt, { thorough }: Effort): boolean {
  const hopeless =
    !thorough && judge(attempt).some(({ code }) => code === "OUT_OF_ORDER" || code === "NO_CHANGE");
  return !hopeless && !unapproved(attempt).some(({ about }) => about === "checks");
}

/**
 * Gathers what a gate needs beyond the documents, and runs the checks that are due. It takes no lock.
 * The subject that it gives has the code as the last check left it.
 */
export async function observe(
  ctx: Context,
  subject: Subject,
  { gate, ...how }: Omit<Attempt, "request" | "code" | "gate"> & { gate?: Gate },
  effort: Effort = {},
): Promise<Gathered & { subject: Subject; warnings: string[] }> {
  if (!gate) return { subject, warnings: [] };
  const { request, code, tree } = subject;
  const { state } = request;
  const attempt = { ...how, request, code, gate };
  const seen: Observations = { gate, available: [], results: [] };
  if (obstacleAt(attempt)) return { subject, observed: seen, warnings: [] };
  seen.linked = (await askLinks(ctx, (link) => link.problems?.(ctx, { ...subject, gate }))).flat();
  const judgesCode = atLeast(gate, "implemented");
  if (judgesCode || approvesRefactor(attempt)) requireWorkTree(ctx);
  if (!tree || !(judgesCode || approvesRefactor(attempt)))
    return { subject, observed: seen, warnings: [] };

  const coverageOf = judgesCode ? undefined : await import("./scope-coverage.js");
  const plan = await planChecks(ctx, { ...subject, tree }, coverageOf?.scopeOf(ctx.root, request));
  const { checks = [], direct, uncovered } = plan ?? {};
  const available = checks.filter(({ kind }) => kind !== "testChanged" || effort.tests !== "full");
  Object.assign(seen, { available: available.map(({ name }) => name), direct, uncovered });
  seen.rules = await currentRules(request, tree, code.files, plan?.projects);
  if (judgesCode) seen.ignoredSource = ignoredSource(tree, code.files, state.base?.since ?? 0);
  else seen.rivalRefactor = rivalRefactor(ctx.root, request);
  const warnings = judgesCode && state.base?.guessed ? [NO_BASE] : [];
  if (!plan || !isWorthChecking({ ...attempt, observed: seen }, effort))
    return { subject, observed: seen, warnings };

  const owed = checksOwed(attempt, seen.available);
  const due = available.filter(
    ({ name, kind }) =>
      owed.includes(name) && !(effort.tests === "none" && kind.startsWith("test")),
  );
  const {
    results,
    tree: later,
    ...checked
  } = await runChecks(ctx, { ...subject, tree }, plan, due, {
    wait: effort.wait,
    isWaived: ({ name }) => isWaived({ key: checkKey(name) }, request, code),
  });
  const reports = results.map((result) => result.coverage).filter(Boolean);
  const coverage =
    reports.length > 0
      ? await coverageOf?.scopeCoverage(ctx, request, Object.assign({}, ...reports))
      : undefined;
  if (coverage?.of === "the project") warnings.push(NO_SCOPE);
  const after =
    later === tree ? subject : await withCode(ctx, request, { tree: later, recording: true });
  // The checks were chosen for the files that had changed then. One more may need others.
  const known = byPath(code.files);
  const hasGrown = after.code.files.some(({ path }) => !known.has(path));
  return {
    ...checked,
    subject: after,
    observed: {
      ...seen,
      results: results.filter(({ status }) => !hasGrown || status !== "passed"),
      coverage,
    },
    warnings: [...checked.warnings, ...warnings],
  };
}
