import { codeUnderTest, isOwnedBy, liveRuns } from "@peaks/checks";
import type { EventOf, ItemProof, ListName, Test } from "@peaks/gates";
import {
  acceptanceOf,
  describeRun,
  latestRuns,
  listLabels,
  listMeanings,
  listNames,
  resultsOf,
} from "@peaks/gates";
import { ledgerPath, type Subject } from "@peaks/requests";
import { orAbsent } from "@peaks/runtime-fs";
import { capitalize } from "@peaks/text";
import type { Checkout } from "../overview/checkout.js";

export interface ItemView extends Omit<ItemProof, "status"> {
  text: string;
  /** `pending` while no comparison of its tests is on record. */
  status: ItemProof["status"] | "pending";
  /** What QA says of it. */
  result?: string;
  remark?: string;
}

export interface CheckView {
  name: string;
  text: string;
  at: string;
  /** `excused`: it fails only as the code before the change does. */
  status: EventOf<"checked">["status"] | "running" | "excused";
  /** It is not known to have run in this clone, on the code that is here. */
  isOutdated: boolean;
  logPath?: string;
}

/** What the request's checks and tests have shown. */
export interface ProofView {
  acceptance: ItemView[];
  /** The lists that have tests. `count` is a list's real size, as the ledger keeps only its start. */
  tests: { list: ListName; label: string; meaning: string; count: number; tests: Test[] }[];
  doubts: string[];
  checks: CheckView[];
  /** Who ran the tests, if that was in another clone. Such a run is shown, and never trusted. */
  ranBy?: string;
  /** The code has changed since the tests ran. */
  isOutdated: boolean;
}

function itemViews({ request }: Subject, proof: EventOf<"proved"> | undefined): ItemView[] {
  const results = resultsOf(request);
  return acceptanceOf(request, proof).map((item, at) => {
    const { result, text: stated = "" } = results.get(item.id) ?? {};
    // The result is shown apart, so the remark begins after it.
    const remark = stated.replace(new RegExp(`^${result}\\b[\\s,:;.—–-]*`, "i"), "") || undefined;
    const pending = !proof &&
      item.status === "unproven" && { status: "pending" as const, why: undefined };
    return { ...item, ...pending, text: request.acceptance[at]?.text ?? "", result, remark };
  });
}

/** The identity of the code that is here. A closed request's base may have been pruned since. */
function currentCode({ tree, code, base }: Subject): string | undefined {
  if (!tree) return undefined;
  return orAbsent(() => codeUnderTest(tree, code.files, base?.committed));
}

export function proofView(subject: Subject, { ctx, seen }: Checkout): ProofView {
  const { request } = subject;
  const proof = request.state.proofs.at(-1);
  const runs = latestRuns(request.state);
  const code = proof || runs.length > 0 ? currentCode(subject) : undefined;
  const running = (request.isChecking ? liveRuns(ctx.root) : [])
    .filter(({ id }) => isOwnedBy(ledgerPath(request), id))
    .map(({ name, command, startedAt: at }): CheckView => {
      const text = `${name} is running (${command})`;
      return { name, text, at, status: "running", isOutdated: false };
    });
  const finished = runs
    .filter(({ name }) => !running.some((each) => each.name === name))
    .map((run): CheckView => {
      const isExcused = proof?.results.some(({ name, excused }) => excused && name === run.name);
      return {
        name: run.name,
        text: run.by ? `${describeRun(run)}, by ${run.by}` : describeRun(run),
        at: run.at,
        status: isExcused && run.code === proof?.code ? "excused" : run.status,
        isOutdated: run.code !== code || run.by !== undefined,
        logPath: run.log && seen(run.log),
      };
    });
  return {
    acceptance: itemViews(subject, proof),
    tests: listNames.flatMap((list) => {
      if (!proof?.counts[list]) return [];
      const words = { label: listLabels[list], meaning: capitalize(listMeanings[list]) };
      return { list, ...words, count: proof.counts[list], tests: proof.tests[list] };
    }),
    doubts: proof?.doubts ?? [],
    ranBy: proof?.by,
    checks: [...running, ...finished],
    // An imported run does not say which code it ran on.
    isOutdated: (proof ? [proof] : runs).some((each) => each.code && each.code !== code),
  };
}
