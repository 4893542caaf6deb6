import type { RepairStatus } from "@peaks/gates";
import {
  describeReason,
  describeRun,
  describeWaiver,
  issuedVerdict,
  latestRuns,
  repairStatus,
} from "@peaks/gates";
import type { RequestRef, Subject } from "@peaks/requests";
import { findHandoff, readRequest, requireRequest, withCode } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { attempt, exists, PeaksError, relativePath } from "@peaks/runtime-fs";
import { cut } from "@peaks/text";
import type { LogEntry } from "@peaks/workflow";
import { log, logPath } from "@peaks/workflow";
import type { Card } from "./card.js";
import { readCards } from "./card.js";
import type { AcceptanceView, EvidenceView, GateView } from "./evidence.js";
import { acceptanceViews, evidenceViews, gateViews } from "./evidence.js";
import type { NextStep } from "./next-step.js";
import { nextStep } from "./next-step.js";
import { checkouts, pathFrom } from "./places.js";
import type { Saved } from "./saved.js";
import { readSaved } from "./saved.js";

export type CardTarget = Pick<Card, "requestId" | "sessionId" | "worktree">;

/** What only a request whose files can all be read has to show. */
interface Proven {
  gates: GateView[];
  acceptance: AcceptanceView[];
  evidence: EvidenceView[];
  checks: { name: string; at: string; text: string; passed: boolean; logPath: string }[];
  repair: RepairStatus;
  /** Why the last verdict was not a pass. */
  reasons: string[];
  bypasses: string[];
  changedFiles: { items: { path: string; status: string }[]; omitted: number };
}

export interface RequestDetail extends Saved {
  card: Card;
  next: NextStep;
  proven?: Proven;
  timeline: LogEntry[];
  /** Their paths, like those of the logs, are from the board's root. */
  documents: { title: string; path: string }[];
}

const MAX_CHANGED_FILES = 50;

function provenBy({ request, code }: Subject, seen: (path: string) => string): Proven {
  const { verdict, waivers } = request.state;
  return {
    gates: gateViews(request, code),
    acceptance: acceptanceViews(request),
    evidence: evidenceViews(request, code),
    checks: latestRuns(request.state).map((run) => ({
      ...{ name: run.name, at: run.at, text: describeRun(run), passed: run.status === "passed" },
      logPath: seen(logPath(request, run.name)),
    })),
    repair: repairStatus(request),
    reasons: (issuedVerdict(request) ?? verdict)?.reasons.map(describeReason) ?? [],
    bypasses: waivers.map(describeWaiver),
    changedFiles: cut(code.changes ?? [], MAX_CHANGED_FILES),
  };
}

function documentsOf(root: string, ref: RequestRef, proven?: Proven): RequestDetail["documents"] {
  const { prd, ...roles } = ref.paths;
  const all = [
    { title: "PRD", path: prd },
    ...(proven?.evidence ?? []),
    { title: "Handoff", path: attempt(() => findHandoff(root, ref)) },
    ...Object.entries(roles).map(([role, path]) => ({
      title: `${role.toUpperCase()} record`,
      path,
    })),
  ];
  return all.flatMap(({ title, path }) =>
    typeof path === "string" && exists(root, path) ? { title, path } : [],
  );
}

/** Everything about the request behind a card. */
export async function readRequestDetail(
  board: Context,
  target: CardTarget,
): Promise<RequestDetail> {
  const { requestId, sessionId, worktree } = target;
  const root = checkouts(board.root).find(
    (one) => relativePath(board.root, one) === (worktree ?? "."),
  );
  if (!root) throw new PeaksError("WORKTREE_NOT_FOUND", `There is no checkout ${worktree}.`);
  const ctx = { ...board, root };
  const seen = (path: string): string => pathFrom(board.root, root, path);
  const ref = requireRequest(ctx, { rid: requestId, sessionId });
  const { cards, gitStatus } = await readCards(ctx, [], [ref.session]);
  const own = cards.find((card) => card.requestId === requestId);
  if (!own) throw new PeaksError("REQUEST_NOT_FOUND", `There is no request ${requestId}.`);
  const card = { ...own, worktree };
  const request = attempt(() => readRequest(root, ref, ctx.env));
  const readable = !(request instanceof PeaksError) && card.status !== "damaged";
  const proven = readable ? provenBy(await withCode(ctx, request), seen) : undefined;
  return {
    card,
    next: await nextStep(ctx, card),
    proven,
    timeline: log(ctx, { rid: requestId, sessionId }).data.entries,
    documents: documentsOf(root, ref, proven).map(({ title, path }) => ({
      title,
      path: seen(path),
    })),
    ...readSaved(ctx, [ref.session], [], { requestId, gitStatus }),
  };
}
