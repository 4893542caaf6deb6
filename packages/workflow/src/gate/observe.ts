import type { Check } from "@peaks/checks";
import type { Attempt, Gate, Observations } from "@peaks/gates";
import {
  approvesRefactor,
  atLeast,
  checkKey,
  checksOwed,
  holds,
  isWaived,
  judge,
  obstacleAt,
  unapproved,
  whyNotSmall,
} from "@peaks/gates";
import { byPath, ignoredSource, requireWorkTree } from "@peaks/git";
import type { Request, Subject } from "@peaks/requests";
import { currentRules, openRequests, rollbackPoint, scopeOf, withCode } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { askLinks } from "../links.js";
import type { RequestProof } from "./prove-request.js";
import { planFor, proveRequest } from "./prove-request.js";

/** How far to go in running a gate's checks. */
export interface Effort {
  /** Run them even if the gate is sure to refuse. */
  thorough?: boolean;
  /** Runs the changed-only tests where a project has them, or no tests. Neither gives a proof. */
  tests?: "changed" | "none";
  /** The seconds to wait for them. */
  wait?: number;
}

/** What was gathered for a gate: the observations to decide on, and what else came of running its checks. */
export interface Gathered extends Partial<Pick<RequestProof, "events" | "unfinished">> {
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

/** The checks with either the full suites or, given the base commit, the changed-only tests in their place. */
function withTests(checks: readonly Check[], commit: string | null | false): Check[] {
  const hasQuick = ({ folder }: Check): boolean =>
    checks.some((check) => check.folder === folder && check.kind === "testChanged");
  const fill = (text: string): string => text.replaceAll("{base}", commit || "HEAD");
  return checks
    .filter((check) =>
      commit ? check.kind !== "test" || !hasQuick(check) : check.kind !== "testChanged",
    )
    .map((check) => ({
      ...check,
      commands: check.commands.map(fill),
      definition: fill(check.definition),
    }));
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

  if (state.small) seen.size = (await import("./size.js")).sizeOf(subject, tree);
  if (whyNotSmall({ ...attempt, observed: seen })) return { subject, observed: seen, warnings: [] };

  const coverageOf = judgesCode ? undefined : await import("./scope-coverage.js");
  const plan = await planFor(ctx, { ...subject, tree }, coverageOf && scopeOf(ctx.root, request));
  const { checks = [], direct, uncovered } = plan ?? {};
  const available = withTests(checks, effort.tests === "changed" && rollbackPoint(subject));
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
  if (due.length === 0) return { subject, observed: seen, warnings };
  const {
    proof,
    tree: later,
    coverage: lines,
    ...rest
  } = await proveRequest(ctx, { ...subject, tree }, plan, due, {
    wait: effort.wait,
    isWaived: ({ name }) => isWaived({ key: checkKey(name) }, request, code),
  });
  const coverage = lines && (await coverageOf?.scopeCoverage(ctx, request, lines));
  if (coverage?.of === "the project") warnings.push(NO_SCOPE);
  const after =
    later === tree ? subject : await withCode(ctx, request, { tree: later, recording: true });
  // The checks were chosen for the files that had changed then. One more may need others.
  const known = byPath(code.files);
  const hasGrown = after.code.files.some(({ path }) => !known.has(path));
  const results = proof?.results.filter((result) => !hasGrown || !holds(result)) ?? [];
  const isWhole =
    judgesCode && effort.tests !== "none" && due.every(({ kind }) => kind !== "testChanged");
  return {
    ...rest,
    subject: after,
    observed: { ...seen, results, coverage, proof: isWhole ? proof : undefined },
    warnings: [...rest.warnings, ...warnings],
  };
}
