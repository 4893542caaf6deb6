import { isForProof } from "@peaks/checks";
import type { Change, ItemProof, ProofVerdict } from "@peaks/gates";
import {
  acceptanceOf,
  byList,
  type CheckResult,
  describeWaiver,
  holds,
  isAllManual,
  listNames,
  lossesAreApproved,
  namesOfTests,
  obstacleProblem,
  type Proof,
  verdictOf,
  whyUnproven,
} from "@peaks/gates";
import type { RequestType } from "@peaks/gates/documents";
import { endsLike, type FileChange, requireWorkTree } from "@peaks/git";
import { proveBranch } from "@peaks/prove";
import type { Request, RequestRef } from "@peaks/requests";
import {
  allRequests,
  openRequests,
  readRequest,
  readSummary,
  recordedFiles,
  rollbackPoint,
} from "@peaks/requests";
import { type Context, orAbsent, type Report } from "@peaks/runtime-fs";
import { type Action, action, count, redact } from "@peaks/text";
import { apply } from "../apply.js";
import { planFor, proveRequest } from "../gate/prove-request.js";
import { unfinishedError } from "../gate/try.js";
import { load } from "../load.js";
import { refusal } from "../refusal.js";
import { impliedRequest } from "./type-sanity.js";

export interface ProveQuery {
  base?: string;
  type?: RequestType;
  all?: boolean;
  wait?: number;
}

export interface ProofReport extends Pick<Proof, "tests" | "counts" | "doubts"> {
  verdict: ProofVerdict;
  type: RequestType;
  /** The commit that the change is counted from. */
  base: string | null;
  changedFiles: number;
  checks: CheckResult[];
  /** How many tests the lists leave out. */
  omitted: number;
  /** Present if a request matches the change. */
  requestId?: string;
  title?: string;
  acceptance?: (ItemProof & { text: string })[];
  /** What the user has confirmed or waived for it. */
  agreed?: string[];
}

interface Found {
  proof: Proof;
  type: RequestType;
  base: string | null;
  changes: readonly Change[];
  request?: Request;
}

/** The newest request all of whose files are in a change, just as it last saw them. */
function matchingRequest({ root }: Context, change: readonly FileChange[]): Request | undefined {
  const isThere = endsLike(change);
  const summary = allRequests(root)
    .flatMap((ref) => orAbsent(() => readSummary(root, ref)) ?? [])
    .filter(({ state }) => recordedFiles(state).length > 0 && recordedFiles(state).every(isThere))
    .sort((a, b) => b.state.updatedAt - a.state.updatedAt)[0];
  return summary && orAbsent(() => readRequest(root, summary));
}

async function ofBranch(ctx: Context, query: ProveQuery, retry: Action): Promise<Found> {
  let request: Request | undefined;
  const proved = await proveBranch(ctx, {
    ...query,
    recognize(change) {
      request = matchingRequest(ctx, change);
      return (
        request && { type: request.state.type, names: [...namesOfTests(request).values()].flat() }
      );
    },
  });
  if ("unfinished" in proved) throw unfinishedError(proved, retry);
  const { proof, home, change: changes } = proved;
  const results = proof.results.map((result) => ({
    ...result,
    log: result.log && (home === ctx.root ? result.log : `${home}/${result.log}`),
  }));
  return { ...proved, proof: { ...proof, results }, changes, request };
}

/** The same runs serve the request's gates, so the proof goes into its ledger. */
async function ofRequest(
  ctx: Context,
  ref: RequestRef,
  query: ProveQuery,
  retry: Action,
): Promise<Found | undefined> {
  const subject = await load(ctx, ref);
  const { request, code, tree } = subject;
  const obstacle = obstacleProblem(request, code);
  if (obstacle?.code === "MERGE_IN_PROGRESS") throw refusal("Nothing can be proven", [obstacle]);
  const plan = tree && !obstacle && code.changes && (await planFor(ctx, { ...subject, tree }));
  if (!plan) return undefined;
  const due = plan.checks.filter(isForProof);
  const {
    proof,
    unfinished,
    events,
    tree: later,
  } = await proveRequest(ctx, { ...subject, tree }, plan, due, query);
  if (unfinished) throw unfinishedError(unfinished, retry);
  const after = await apply(ctx, { ...subject, tree: later }, { to: "look" }, { events });
  return (
    proof && {
      proof,
      request,
      type: query.type ?? request.state.type,
      base: rollbackPoint(subject),
      changes: after.code.changes ?? [],
    }
  );
}

const SHOWN = 20;

/** Shows whether a change works: the open request's, or else what this branch has done. */
export async function prove(ctx: Context, query: ProveQuery = {}): Promise<Report<ProofReport>> {
  requireWorkTree(ctx);
  const flags = Object.entries({ base: query.base, type: query.type, wait: query.wait });
  const retry = action(
    "peaks prove",
    ...flags.flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, String(value)])),
  );
  const [only, second] = query.base === undefined ? openRequests(ctx.root) : [];
  const open = second ? impliedRequest(ctx, {}) : only;
  const found =
    (open && (await ofRequest(ctx, open, query, retry))) ?? (await ofBranch(ctx, query, retry));
  const { proof, type, base, changes, request } = found;
  const excuses = request && {
    losses: lossesAreApproved(request, proof),
    noProof: isAllManual(request),
  };
  const verdict = verdictOf(proof, type, changes, excuses);
  const tests = byList((name) => proof.tests[name].slice(0, query.all ? undefined : SHOWN));
  const data: ProofReport = {
    verdict,
    type,
    base,
    tests,
    changedFiles: changes.length,
    checks: proof.results,
    counts: proof.counts,
    doubts: proof.doubts,
    omitted: listNames.reduce((sum, name) => sum + proof.counts[name] - tests[name].length, 0),
    ...(request && {
      requestId: request.id,
      title: request.title,
      acceptance: acceptanceOf(request, proof).map((item, at) => ({
        ...item,
        text: redact(request.acceptance[at]?.text ?? ""),
      })),
      agreed: [
        ...request.state.approvals.map(({ question }) => question),
        ...request.state.waivers.map(describeWaiver),
      ],
    }),
  };
  if (verdict === "proven") return { data };
  if (verdict === "unproven")
    return { data, failure: { code: "NO_PROOF", message: whyUnproven(proof, changes) ?? "" } };
  const { broken, lost } = proof.counts;
  const causes = [
    broken > 0 && `breaks ${count(broken, "test")}`,
    lost > 0 && `loses ${count(lost, "test")}`,
    ...proof.results
      .filter((result) => !holds(result) && !(result.isItemized && broken > 0))
      .map(({ name, status }) =>
        status === "failed"
          ? `fails the ${name} check`
          : `has no result from the ${name} check (${status})`,
      ),
  ];
  return {
    data,
    failure: {
      code: "CHECK_FAILED",
      message: `The change ${causes.filter(Boolean).join(", and ")}.`,
    },
  };
}
