import { describeReason, issuedVerdict, type RepairStatus, repairStatus } from "@peaks/gates";
import { changedSinceClosing, findHandoff, type Subject } from "@peaks/requests";
import { type Context, caught, orAbsent, PeaksError } from "@peaks/runtime-fs";
import { checkpointsOf } from "@peaks/session";
import type { Action } from "@peaks/text";
import { next } from "@peaks/workflow";
import type { Card, CardTarget, Reading } from "../overview/card.js";
import { commandFor } from "../overview/needs.js";
import { type Conclusion, conclusionOf } from "./conclusion.js";
import { type ChangedFile, changedFiles } from "./diff.js";
import {
  type EvidenceView,
  evidenceViews,
  type GateView,
  gateViews,
  stepOfGate,
} from "./evidence.js";
import { readTarget } from "./find.js";
import { type ProofView, proofView } from "./proof.js";
import { type TimelineEntry, timelineOf } from "./timeline.js";

/** What only a request whose files can all be read has to show. */
export interface Findings {
  conclusion: Conclusion;
  gates: GateView[];
  proof: ProofView;
  evidence: EvidenceView[];
  waivers: { message: string; reason: string }[];
  /** The weakenings of the proof that the user agreed to. */
  approvals: string[];
  /** Why the last verdict was not a pass. */
  reasons: string[];
  repair: RepairStatus;
  files: ChangedFile[];
}

export interface NextStep {
  instruction: string;
  command?: Action;
  /** What `advance` would object to, short of running the checks. */
  objections: string[];
}

/** Its paths are from the board's root, but for those of the changed files. */
export interface RequestDetail {
  card: Card;
  findings?: Findings;
  next?: NextStep;
  documents: { title: string; path: string }[];
  timeline: TimelineEntry[];
}

function findingsOf({ card, checkout }: Reading, subject: Subject): Findings {
  const { request, tree } = subject;
  const { verdict, waivers, approvals, closed } = request.state;
  const changed = closed && tree ? changedSinceClosing(tree, request) : [];
  const proof = proofView(subject, checkout);
  const evidence = evidenceViews(subject, changed);
  return {
    conclusion: conclusionOf(card, { proof, evidence, changed }),
    gates: gateViews(subject, evidence, proof.isOutdated || !!proof.ranBy || changed.length > 0),
    proof,
    evidence: evidence.map((each) => ({ ...each, path: each.path && checkout.seen(each.path) })),
    waivers: waivers.map(({ message, reason }) => ({ message, reason })),
    approvals: approvals.flatMap(({ about, question }) => (about === "step" ? [] : question)),
    reasons: (issuedVerdict(request) ?? verdict)?.reasons.map(describeReason) ?? [],
    repair: repairStatus(request),
    files: changedFiles(checkout.ctx.root, subject),
  };
}

/** What `peaks next` tells the window that has the request. */
async function nextStep(reading: Reading): Promise<NextStep | undefined> {
  const { card, owner, summary, standing } = reading;
  if (summary.isCopy || standing?.next === null) return undefined;
  const aimed = (command?: Action | null) => (command ? commandFor(reading, command) : undefined);
  const target = { rid: card.requestId, sessionId: card.sessionId };
  const told = await next(owner, target).catch(caught);
  if (told instanceof PeaksError)
    return { instruction: told.message, command: aimed(told.nextActions[0]), objections: [] };
  const { step, problems } = told.data;
  const objections = problems.map(({ message }) => message);
  return { instruction: step.instruction, command: aimed(step.command), objections };
}

const recordTitles: Record<string, string> = {
  ui: "Design record",
  rd: "Development record",
  qa: "QA record",
  sc: "Change-control record",
};

function documentsOf({ summary, checkout }: Reading): RequestDetail["documents"] {
  const { prd, ...records } = summary.paths;
  return [
    { title: "PRD", path: prd },
    { title: "Handoff", path: orAbsent(() => findHandoff(checkout.ctx.root, summary)) },
    ...Object.entries(records).map(([role, path]) => ({ title: recordTitles[role] ?? role, path })),
  ].flatMap(({ title, path }) => (path ? { title, path: checkout.seen(path) } : []));
}

/** Everything about the request behind a card. */
export async function readRequestDetail(
  board: Context,
  target: CardTarget,
): Promise<RequestDetail> {
  const reading = await readTarget(board, target);
  const { card, subject, summary, checkout } = reading;
  const { ledger, state } = subject?.request ?? summary;
  const checkpoints = [...checkpointsOf(checkout.ctx.root, summary.session)].filter(
    ({ requestId }) => requestId === card.requestId,
  );
  return {
    card,
    findings: subject && findingsOf(reading, subject),
    next: await nextStep(reading),
    documents: documentsOf(reading),
    timeline: timelineOf(ledger, checkpoints, (gate) => stepOfGate(state, gate)),
  };
}
