import { Action, action, nameSome } from "@peaks/text";
import { actions } from "./actions.js";
import type { Obstacle } from "./facts.js";
import { type Code, codeChangedSince, type RequestFacts } from "./facts.js";
import { isAbandoned, type Question, type RequestState } from "./ledger/state.js";

/** A refusal takes the first of these that applies. `WEAKENED` is the place of a confirmation that weakens the proof. */
const problemCodes = [
  "REQUEST_CLOSED",
  "REQUEST_ABANDONED",
  "REQUEST_NOT_FOUND",
  "MERGE_IN_PROGRESS",
  "WRONG_BRANCH",
  "OUT_OF_ORDER",
  "PREREQUISITES_MISSING",
  "UNCLEAR_EVIDENCE",
  "NO_CHANGE",
  "TYPE_MISMATCH",
  "STACK_CONFLICT",
  "IGNORED_SOURCE",
  "EVIDENCE_STALE",
  "REVIEW_BLOCKED",
  "CHECK_FAILED",
  "WEAKENED",
  "NO_TESTS_RAN",
  "NO_PROOF",
  "UNPROVEN_ITEM",
  "COVERAGE_LOW",
  "ROOT_POLLUTION",
  "REPAIR_CAP_REACHED",
  "CONFIRMATION_REQUIRED",
  "CHANGED_SINCE_PASSED",
] as const;

export interface Problem {
  code: Exclude<(typeof problemCodes)[number], "WEAKENED">;
  path?: string;
  line?: number;
  message: string;
  /** Tells this problem from every other, so that a waiver covers it alone. Without one it cannot be waived. */
  key?: string;
  /** The tests that it is about. A waiver covers just those. */
  tests?: string[];
  /** A waiver holds only while the code stays the same. */
  perCode?: boolean;
  fix?: Action;
  /** What the user is asked, where their yes is all that it needs. */
  asks?: Question;
}

export function isWaived(
  problem: Pick<Problem, "key">,
  { state }: RequestFacts,
  code: Code,
): boolean {
  return state.waivers.some(
    ({ key, change }) => key === problem.key && !(change && codeChangedSince(code, change)),
  );
}

export function sortProblems(problems: Problem[]): Problem[] {
  const rank = ({ code, asks }: Problem): number =>
    problemCodes.indexOf(asks && asks.about !== "step" ? "WEAKENED" : code);
  return problems.toSorted((a, b) => rank(a) - rank(b));
}

/** The tests that a waiver covers for the code as it stands. */
export function waivedTests({ state }: RequestFacts, code: Code): Set<string> {
  return new Set(
    state.waivers.flatMap(({ tests = [], change }) =>
      change && codeChangedSince(code, change) ? [] : tests,
    ),
  );
}

export function closedProblem({ id, state: { closed } }: RequestFacts): Problem | undefined {
  const message = `It is closed as ${closed?.outcome}. Only the user can reopen it.`;
  return closed && { code: "REQUEST_CLOSED", message, fix: actions.reopen(id) };
}

export function abandonedProblem({ id, state }: RequestFacts): Problem | undefined {
  const message = "It was abandoned. Take it up again only on the user's word.";
  return isAbandoned(state)
    ? { code: "REQUEST_ABANDONED", message, fix: actions.accept(id) }
    : undefined;
}

/** Where a request's work is, to follow "it is", and the command that brings it back. */
export function placeOf(obstacle: Obstacle): { place: string; fix: Action } {
  const at = (place: string, command: string, ...args: string[]) => ({
    place,
    fix: action(command, ...args),
  });
  if ("branch" in obstacle)
    return at(`on the branch ${obstacle.branch}`, "git switch", "--", obstacle.branch);
  if ("by" in obstacle) {
    const { by, committedOn, fetchedFor } = obstacle;
    if (!committedOn && fetchedFor)
      return {
        place: `fetched from ${by}, and comes with resuming`,
        fix: actions.accept(fetchedFor),
      };
    if (!committedOn)
      return at(`with ${by}, uncommitted, where \`peaks sync --code\` sends it`, "peaks sync");
    const place = `with ${by}, on the branch ${committedOn}, which has to be pushed`;
    const onIt = new Action("git switch", ["--", committedOn], action("git fetch"));
    return { place, fix: new Action("git pull", ["--ff-only"], onIt) };
  }
  if ("stash" in obstacle) return at(`in ${obstacle.stash}`, "git stash pop", obstacle.stash);
  if ("unfinished" in obstacle)
    return at(`in the middle of a ${obstacle.unfinished}`, "git status");
  return at(
    `in the commit ${obstacle.commit.slice(0, 7)}`,
    "git switch",
    "--detach",
    obstacle.commit,
  );
}

/** Whether git is in the middle of the merge with which a landing gave the request back. */
export function isLandingMerge({ returned }: RequestState, obstacle?: Obstacle): boolean {
  return (
    !!returned?.conflicts &&
    !!obstacle &&
    "unfinished" in obstacle &&
    obstacle.unfinished === "merge"
  );
}

/** Why no gate can pass while the working tree is as it is. */
export function obstacleProblem(
  { id, state }: RequestFacts,
  { obstacle }: Code,
): Problem | undefined {
  if (!obstacle) return undefined;
  const { place, fix } = placeOf(obstacle);
  if (isLandingMerge(state, obstacle))
    return {
      code: "MERGE_IN_PROGRESS",
      message: `Resolve the conflicts in ${nameSome(state.returned?.conflicts ?? [])}. Advancing then finishes the merge.`,
    };
  if ("unfinished" in obstacle)
    return {
      code: "MERGE_IN_PROGRESS",
      message: `Git is ${place}. Finish or abort that first.`,
      fix,
    };
  const message = `Its work is not here: it is ${place}. To go on without that work, run \`${actions.rebase(id, "HEAD")}\`.`;
  return { code: "WRONG_BRANCH", message, fix };
}
