import { type CheckResult, holds, kindOf } from "@peaks/gates";
import { askGit, checkoutOf, identityOf, readTree, resolveCommit, type Tip } from "@peaks/git";
import { proveBranch } from "@peaks/prove";
import { baseOf, readSummary } from "@peaks/requests";
import { type Context, layout, PeaksError } from "@peaks/runtime-fs";
import { type Action, nameSome, present, unique } from "@peaks/text";
import { unfinishedError } from "@peaks/workflow";
import { findFeatures } from "../features.js";
import type { Place } from "../place.js";
import type { Landing } from "./combine.js";
import { openScratch } from "./scratch.js";
import { readTargetRecord } from "./target.js";

/** How long to wait for checks, and the command that goes on waiting. */
export interface Patience {
  wait?: number;
  retry: Action;
}

function describe({ name, command, status, detail }: CheckResult): string {
  const ending = status === "failed" ? "fails" : `ends as ${status}`;
  return present(`The ${name} check (${command}) ${ending}.`, detail).join("\n");
}

/** The results of the checks in a checkout. A check that fails at `base` too is excused. */
async function resultsIn(
  there: Context,
  base: string,
  { wait, retry }: Patience,
  everything?: boolean,
): Promise<CheckResult[]> {
  const type = everything ? "chore" : undefined;
  const proved = await proveBranch(there, { base, wait, everything, type });
  if ("unfinished" in proved) throw unfinishedError(proved, retry);
  return proved.proof.results;
}

/** Checks a WD's change together with the target. `isGreen`: tests have run, and none had to be excused. */
export async function checkCombined(
  there: Context,
  { request, target }: Landing,
  patience: Patience,
): Promise<{ failure?: string; isGreen: boolean }> {
  const tree = readTree(there);
  const rewritten = tree
    .uncommitted()
    .filter(({ path, before }) => before && path !== layout.config);
  if (rewritten.length > 0)
    throw new PeaksError(
      "CHANGED_SINCE_PASSED",
      `A hook has left changes to ${nameSome(rewritten.map(({ path }) => path))} out of the commit.`,
    );
  const proof = request.state.proofs.at(-1);
  const isKnown =
    proof && !proof.by && proof.results.every(holds) && proof.code.startsWith(identityOf(tree));
  const results = isKnown ? proof.results : await resultsIn(there, target.commit, patience);
  const failed = results.filter((result) => !holds(result));
  const isGreen =
    results.some(({ name }) => kindOf(name) === "test") &&
    results.every(({ status }) => status === "passed");
  if (failed.length === 0) return { isGreen };
  const cause = failed.map(describe).join("\n");
  // A missing program, or a run that was disturbed, says nothing of the code.
  if (failed.every(({ status }) => /^(not-found|foreign|voided|interrupted)$/.test(status)))
    throw new PeaksError("CHECK_FAILED", cause);
  return { failure: `It does not work together with ${target.branch}. ${cause}`, isGreen };
}

/** The commit from before any of a group's work, where it can be told. */
function beforeGroup(home: Context, place: Place, { commit }: Tip): string | undefined {
  const features = findFeatures(place);
  const bases = features.ids.flatMap((id) => {
    const { root = "", request } = features.get(id) ?? {};
    return (request && baseOf(readSummary(root, request)).commit) ?? [];
  });
  const charter = `:(literal)${place.dir}/work.md`;
  const added = askGit(home, ["log", "--diff-filter=A", "--format=%P", commit, "--", charter]);
  const starts = unique([...bases, ...(added?.match(/\w+/g) ?? [])]).filter((start) =>
    resolveCommit(home, start),
  );
  return starts.length > 0
    ? askGit(home, ["merge-base", "--octopus", commit, ...starts])
    : undefined;
}

/** Why the target does not pass as it is, if it does not. What failed when it was last checked, or before the group, is `excused`. */
export async function checkTarget(
  home: Context,
  place: Place,
  target: Tip,
  patience: Patience,
): Promise<{ failure: string; excused: string[] }> {
  const checkout = checkoutOf(home, target.branch);
  const lender = readTree(checkout ?? home);
  const there =
    checkout && lender.uncommitted().length === 0
      ? { ...home, root: checkout.root }
      : await openScratch(home, { purpose: target.commit, commit: target.commit, lender });
  const { checked } = readTargetRecord(place);
  const base = (checked && resolveCommit(home, checked)) || beforeGroup(home, place, target);
  const results = await resultsIn(there, base ?? target.commit, patience, true);
  const failed = results.filter((result) => !holds(result) || (result.excused && !base));
  const excused = results.filter((result) => result.excused).map(({ name }) => name);
  return { failure: failed.map(describe).join("\n"), excused };
}
