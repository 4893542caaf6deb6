import type { Check, Coverage, Plan, Unfinished } from "@peaks/checks";
import { isForProof, isOwnedBy, liesAmongSource, planChecks, workingFiles } from "@peaks/checks";
import type { EventOf, NewEvent } from "@peaks/gates";
import { byList, changeId, holds, namesOfTests, type Proof, waivedTests } from "@peaks/gates";
import type { Tree } from "@peaks/git";
import type { EarlierFailure } from "@peaks/prove";
import { eventOfRun, ledgerPath, type Subject } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { fileStem, hashText, titleOf } from "@peaks/text";

export type Looked = Subject & { tree: Tree };

/**
 * Finds the checks for a request's change, or for `scope` if there is no change yet. A docs request
 * has none, unless one of its files lies among source.
 */
export async function planFor(
  ctx: Context,
  { request, code, tree, base }: Looked,
  scope?: readonly string[],
): Promise<Plan | undefined> {
  const isAmongSource = ({ path }: { path: string }): boolean =>
    liesAmongSource(workingFiles(ctx, tree), path);
  if (request.state.type === "docs" && !code.changes?.some(isAmongSource)) return undefined;
  const changed =
    scope?.map((path) => ({ path, class: "source", status: "modified" }) as const) ?? code.changes;
  return planChecks(ctx, tree, {
    config: request.config,
    change: code.files,
    changed,
    committed: base?.committed,
  });
}

export interface RequestProof {
  proof?: Proof;
  coverage?: Coverage;
  unfinished?: Unfinished;
  /** What the ledger has to learn: the proof, and runs that others began. Its own runs reach it by themselves. */
  events: NewEvent[];
  /** The working tree as the last run left it. */
  tree: Tree;
  warnings: string[];
}

const KEPT_IN_A_LIST = 50;

/** Whether an earlier proof of the same code can stand. A failure is run again, unless it was waived. */
function stillHolds({ request, code }: Subject, { results, tests, counts }: Proof): boolean {
  const waived = waivedTests(request, code);
  const isWhole = [counts.broken, counts.lost, counts.rewritten].every(
    (count) => count <= KEPT_IN_A_LIST,
  );
  const failures = [...tests.broken, ...tests.flaky.filter(({ isNew }) => isNew)];
  return (
    isWhole &&
    results.every((result) => holds(result) || result.isItemized) &&
    failures.every((test) => waived.has(titleOf(test)))
  );
}

/** The tests that a request's earlier proofs found broken, the latest first. */
function earlierFailures(
  proofs: readonly EventOf<"proved">[],
  now: { code: string; program: string },
): EarlierFailure[] {
  return proofs.toReversed().flatMap(({ tests, code, program }) => {
    const since = code === now.code ? "nothing" : program === now.program ? "tests" : "program";
    return tests.broken.map(
      ({ file, name, check, after }): EarlierFailure => ({ file, name, check, body: after, since }),
    );
  });
}

/** Runs the checks that are due and compares their tests, unless the ledger has that for this very code. No lock is held meanwhile. */
export async function proveRequest(
  ctx: Context,
  subject: Looked,
  plan: Plan,
  due: readonly Check[],
  how: { wait?: number; isWaived?(check: Check): boolean },
): Promise<RequestProof> {
  const { request, code, tree } = subject;
  const { type, proofs } = request.state;
  const names = [...new Set([...namesOfTests(request).values()].flat())];
  const keyOf = (look: Tree): string =>
    hashText(
      JSON.stringify([
        plan.codeOf(look),
        changeId(code.files),
        due.map(({ name, definition }) => [name, definition]),
        names,
        type,
      ]),
    );
  // What ran in another clone is shown, and never trusted.
  const last = proofs.at(-1)?.by ? undefined : proofs.at(-1);
  if (
    last?.key === keyOf(tree) &&
    stillHolds(subject, last) &&
    (last.counts.proving > 0 || last.doubts.length === 0)
  )
    return { proof: last, events: [], tree, warnings: [] };

  // Where nobody knows what the request began from, there is nothing to compare with.
  const change =
    code.changes?.flatMap(({ class: kind, status }, at) => {
      const file = code.files[at];
      return file ? { ...file, class: kind, status } : [];
    }) ?? [];
  const program = changeId(change.filter((file) => file.class !== "test" && file.class !== "docs"));
  // The comparison runs in another process, which has to find the versions that only this one has worked out.
  tree.store.keep([]);
  const owner = ledgerPath(request);
  const proved = await (await import("@peaks/prove")).proveChange(ctx, {
    ...how,
    tree,
    plan,
    due,
    change,
    names,
    owner,
    config: request.config,
    isFix: type === "bugfix",
    logs: `${request.dir}/proof/logs/${fileStem(request.id)}-`,
    earlier: earlierFailures(proofs, { code: plan.codeOf(tree), program }),
  });
  if ("unfinished" in proved) return { unfinished: proved, events: [], tree, warnings: [] };

  const { proof, runs, coverage } = proved;
  const known = new Set(request.state.runs.map(({ run }) => run));
  const events: NewEvent[] = runs
    .filter(({ id }) => !isOwnedBy(owner, id) && !known.has(id))
    .map(eventOfRun);
  const kept = byList((name) =>
    proof.tests[name]
      .slice(0, KEPT_IN_A_LIST)
      .map((test) => (name === "broken" ? { ...test, message: undefined } : test)),
  );
  const recorded = {
    ...proof,
    tests: kept,
    key: keyOf(proved.tree),
    code: plan.codeOf(proved.tree),
    program,
    change: changeId(code.files),
  };
  const isRepeat =
    last?.key === recorded.key &&
    JSON.stringify(last.counts) === JSON.stringify(proof.counts) &&
    last.results.every(holds) === proof.results.every(holds);
  if (!isRepeat && due.every(isForProof)) events.push({ type: "proved", ...recorded });
  const warnings = runs
    .filter(({ delivered }) => !delivered)
    .flatMap(({ name, lockfiles, litter }) => [
      ...(lockfiles
        ? [`The ${name} check made ${lockfiles}. A lockfile belongs in git: commit it.`]
        : []),
      ...(litter
        ? [`The ${name} check left ${litter}. Commit that, or add it to .gitignore.`]
        : []),
    ]);
  return { proof, coverage, events, warnings, tree: proved.tree };
}
