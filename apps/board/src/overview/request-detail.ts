import type { ItemProof } from "@peaks/gates";
import {
  acceptanceOf,
  type Code,
  causesOf,
  currentStep,
  describeReason,
  describeRun,
  describeWaiver,
  type Evidence,
  issuedVerdict,
  latestRuns,
  outdating,
  type RequestFacts,
  repairStatus,
  resultsOf,
  stepGate,
  steps,
  stepsFor,
} from "@peaks/gates";
import { statedVerdict } from "@peaks/gates/documents";
import type { RequestRef, Subject } from "@peaks/requests";
import { findHandoff, readRequest, requireRequest, withCode } from "@peaks/requests";
import { attempt, type Context, exists, orWarn, PeaksError } from "@peaks/runtime-fs";
import { cut, nameSome } from "@peaks/text";
import type { LogEntry } from "@peaks/workflow";
import { log } from "@peaks/workflow";
import { type Card, type NextStep, nextStep, readCards } from "./card.js";
import { checkouts, pathFrom } from "./document.js";
import { type LastSaved, readSaved } from "./overview.js";

export type CardTarget = Pick<Card, "requestId" | "sessionId" | "worktree">;

export type Proven = ReturnType<typeof provenBy>;

export interface RequestDetail extends LastSaved {
  card: Card;
  next: NextStep;
  proven?: Proven;
  timeline: LogEntry[];
  /** Their paths, like those of the logs, are from the board's root. */
  documents: { title: string; path: string }[];
}

/** How far through its gates a request has come. One that closed as blocked stopped at QA. */
function furthestStep(request: RequestFacts, code: Code): number {
  const outcome = request.state.closed?.outcome;
  if (!outcome) return steps.indexOf(currentStep(request, code));
  return steps.indexOf(outcome === "blocked" ? "qa" : "done");
}

function gateViews({ state: { type, small } }: RequestFacts, furthest: number) {
  return stepsFor(type, small).flatMap((step) => {
    const place = steps.indexOf(step);
    const state = place < furthest ? "passed" : place === furthest ? "current" : "ahead";
    return step === "done" ? [] : ({ step, gate: stepGate(step, small).gate, state } as const);
  });
}

function evidenceViews(request: RequestFacts, code: Code, furthest: number) {
  const judged = (evidence: Evidence): { state: string; why?: string; verdict?: string } => {
    const { spec, missing, lines } = evidence;
    // `later`: its step has not come yet.
    if (missing && steps.indexOf(spec.step) > furthest) return { state: "later" };
    if (missing) return { state: "missing", why: `It ${missing}.` };
    const causes = causesOf(outdating(evidence, request, code));
    if (causes.length === 0) return { state: "current", verdict: statedVerdict(lines) };
    return { state: "outdated", why: `It predates changes to ${nameSome(causes, 10)}.` };
  };
  return request.evidence
    .filter(({ required, missing }) => required || !missing)
    .map((one) => ({ id: one.spec.id, title: one.spec.title, path: one.path, ...judged(one) }));
}

/** `result` and `remark` come from the test report, once there is one. */
type AcceptanceView = { id: string; text: string; result?: string; remark?: string } & Partial<
  Pick<ItemProof, "status" | "tests">
>;

function acceptanceViews(request: RequestFacts) {
  const { acceptance, state } = request;
  const proof = state.proofs.at(-1);
  const proofs = proof ? acceptanceOf(request, proof) : [];
  const results = resultsOf(request);
  return acceptance.map(({ id, text }, at): AcceptanceView => {
    const { result, text: stated = "" } = results.get(id) ?? {};
    // The result is shown apart, so the remark begins after it.
    const remark = stated.replace(new RegExp(`^${result}\\b[\\s,:;.—–-]*`, "i"), "");
    return {
      id,
      text,
      result,
      remark: remark || undefined,
      status: proofs[at]?.status,
      tests: proofs[at]?.tests,
    };
  });
}

const MAX_CHANGED_FILES = 50;

/** What only a request whose files can all be read has to show. */
function provenBy({ request, code }: Subject, seen: (path: string) => string) {
  const furthest = furthestStep(request, code);
  const { verdict, waivers } = request.state;
  return {
    gates: gateViews(request, furthest),
    acceptance: acceptanceViews(request),
    evidence: evidenceViews(request, code, furthest),
    checks: latestRuns(request.state).map((run) => ({
      name: run.name,
      at: run.at,
      text: describeRun(run),
      passed: run.status === "passed",
      logPath: run.log && seen(run.log),
    })),
    repair: repairStatus(request),
    /** Why the last verdict was not a pass. */
    reasons: (issuedVerdict(request) ?? verdict)?.reasons.map(describeReason) ?? [],
    bypasses: waivers.map(describeWaiver),
    changedFiles: cut(code.changes ?? [], MAX_CHANGED_FILES),
  };
}

function documentsOf(root: string, ref: RequestRef, proven?: Proven): RequestDetail["documents"] {
  const { prd, ...roles } = ref.paths;
  const recordTitle = (role: string): string => `${role.toUpperCase()} record`;
  const all = [
    { title: "PRD", path: prd },
    ...(proven?.evidence ?? []),
    { title: "Handoff", path: attempt(() => findHandoff(root, ref)) },
    ...Object.entries(roles).map(([role, path]) => ({ title: recordTitle(role), path })),
  ];
  return all.flatMap(({ title, path }) =>
    typeof path === "string" && exists(root, path) ? { title, path } : [],
  );
}

/** Everything about the request behind a card. */
export async function readRequestDetail(
  board: Context,
  { requestId, sessionId, worktree }: CardTarget,
): Promise<RequestDetail> {
  const root = checkouts(board.root).find((one) => pathFrom(board.root, one) === (worktree ?? "."));
  if (!root) throw new PeaksError("WORKTREE_NOT_FOUND", `There is no checkout ${worktree}.`);
  const ctx = { ...board, root };
  const seen = (path: string): string => pathFrom(board.root, root, path);
  const ref = requireRequest(ctx, { rid: requestId, sessionId });
  const { cards, gitStatus } = await readCards(ctx, [], [ref.session]);
  const own = cards.find((card) => card.requestId === requestId);
  if (!own) throw new PeaksError("REQUEST_NOT_FOUND", `There is no request ${requestId}.`);
  const card = { ...own, worktree };
  const request = orWarn([], () => readRequest(root, ref, ctx.env));
  const readable = request && card.status !== "damaged";
  const proven = readable ? provenBy(await withCode(ctx, request), seen) : undefined;
  return {
    card,
    next: await nextStep(ctx, card),
    proven,
    timeline: log(ctx, { rid: requestId, sessionId }).data.entries,
    documents: documentsOf(root, ref, proven).map((each) => ({ ...each, path: seen(each.path) })),
    ...readSaved(ctx, [ref.session], gitStatus, [], requestId),
  };
}
