import { checkNames, findChecks, workingFiles } from "@peaks/checks";
import type { Attempt, Gate, NewEvent, Observations } from "@peaks/gates";
import { approvesRefactor, atLeast, checksOwed, judge, obstacleAt, unapproved } from "@peaks/gates";
import { isLight } from "@peaks/gates/documents";
import { ignoredSource, requireWorkTree } from "@peaks/git";
import type { Request, Subject } from "@peaks/requests";
import { currentRules, openRequests, rollbackPoint, withCode } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { askLinks } from "../links.js";
import { runChecks } from "./run-checks.js";

/** How far to go in running a gate's checks. */
export interface Effort {
  /** Run them even if the gate is sure to refuse. */
  thorough?: boolean;
  /** Overrides which tests run. */
  tests?: "full" | "none";
}

/** What was gathered for a gate: the observations to decide on, and the check runs to record. */
export interface Gathered {
  observed?: Observations;
  runs?: NewEvent<"checked">[];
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
  const { state, config } = request;
  const attempt = { ...how, request, code, gate };
  const seen: Observations = { gate, available: [], results: [] };
  if (obstacleAt(attempt)) return { subject, observed: seen, warnings: [] };
  seen.linked = (await askLinks(ctx, (link) => link.problems?.(ctx, { ...subject, gate }))).flat();
  const judgesCode = atLeast(gate, "implemented");
  if (judgesCode || approvesRefactor(attempt)) requireWorkTree(ctx);
  if (!tree || !(judgesCode || approvesRefactor(attempt)))
    return { subject, observed: seen, warnings: [] };

  const commands = isLight(state.type) ? {} : findChecks(workingFiles(ctx.root), config);
  // Changed-only tests cannot run if they need a base commit and there is none.
  const commit = rollbackPoint(subject);
  const partial = effort.tests !== "full" && (commit || !commands.testChanged?.includes("{base}"));
  const available = checkNames.filter(
    (name) => commands[name] && (name !== "testChanged" || partial),
  );
  const rules = currentRules(request, tree, code.files);
  Object.assign(seen, { available, rules });
  if (judgesCode) seen.ignoredSource = ignoredSource(tree, code.files, state.base?.since ?? 0);
  else seen.rivalRefactor = rivalRefactor(ctx.root, request);

  const owed = isWorthChecking({ ...attempt, observed: seen }, effort)
    ? checksOwed(attempt, available)
    : [];
  const withBase = (text = ""): string => text.replaceAll("{base}", commit ?? "HEAD");
  const due = available
    .filter((name) => owed.includes(name) && !(effort.tests === "none" && name.startsWith("test")))
    .map((name) => ({
      name,
      command: withBase(commands[name]),
      definition: withBase(rules.policy.checks[name]),
    }));
  const checked = await runChecks(ctx, { ...subject, tree }, due, rules.policy.checks.test);
  const { results, runs, warnings } = checked;
  const scope = checked.coverage && (await import("./scope-coverage.js"));
  const coverage =
    checked.coverage && (await scope?.scopeCoverage(ctx.root, request, checked.coverage));
  if (coverage?.of === "the project") warnings.push(NO_SCOPE);
  if (judgesCode && state.base?.guessed) warnings.push(NO_BASE);
  const after =
    checked.tree === tree
      ? subject
      : await withCode(ctx, request, { tree: checked.tree, recording: true });
  return { subject: after, observed: { ...seen, results, coverage }, runs, warnings };
}
