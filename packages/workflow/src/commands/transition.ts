import { isParked, type Role, type State, statesOf } from "@peaks/artifacts";
import {
  currentStep,
  documentedVerdict,
  gateOf,
  hasReached,
  issuedVerdict,
  type Moves,
  type Problem,
  type Reason,
  repairStatus,
  transitionCommand,
} from "@peaks/gates";
import { documentPath, type Request, requireRequest } from "@peaks/requests";
import { type Context, commandLine, PeaksError, type Report } from "@peaks/runtime-fs";
import { withAdditions } from "../additions.js";
import { afterGate } from "../aftermath.js";
import { cycleProblem, startCycle } from "../cycle.js";
import { attemptOf, type GateOptions, retryCommand } from "../gate/options.js";
import { passGate } from "../gate/pass.js";
import { refusal } from "../gate/refusal.js";
import { load, onBench, reread, withRequest } from "../load.js";
import { applyMoves } from "../moves.js";
import { refuseClosed } from "./abandon.js";

interface Move {
  role: Role;
  state: State;
}

export interface Transition {
  requestId: string;
  role: Role;
  state: State;
  previousState: State | null;
  path: string;
  /** The verdict that the transition issued, or that started a repair cycle. */
  verdict?: string;
  reasons?: Reason[];
  repairCycle?: number;
}

/** How a move is handled: it starts a repair cycle, it has a gate, or it is just recorded. */
function kindOf(request: Request, { role, state }: Move): "cycle" | "gated" | "plain" {
  const { id, documents, proof } = request;
  if (role === "prd" && !documents.prd) {
    const init = commandLine("peaks", "request", "init", "--role", "prd", "--id", id, "--apply");
    throw new PeaksError("REQUEST_NOT_FOUND", `${id} has no PRD.`, { nextActions: [init] });
  }
  if (proof.closed && (role === "sc" || documents[role]?.state === state)) return "plain";
  refuseClosed(request);
  const refuse = (problem: Problem): never => {
    throw refusal(
      `${id} cannot go to ${role} ${state}`,
      [problem],
      commandLine("peaks", "advance", "--rid", id),
    );
  };
  const verdict = issuedVerdict(request);
  if (verdict && role === "rd" && state === "spec-locked") {
    const problem = cycleProblem(request, verdict);
    return problem ? refuse(problem) : "cycle";
  }
  if (!verdict || verdict.decision === "accept" || role === "prd" || role === "ui") {
    return gateOf(role, state) ? "gated" : "plain";
  }
  const from = documents[role]?.state;
  const staying =
    state === (isParked(from) ? proof.parked[role] : from) &&
    documentedVerdict(request).verdict === verdict.verdict;
  const closingBlocked = verdict.decision === "block" && gateOf(role, state) === "close";
  if (isParked(state) || staying || closingBlocked) return "plain";
  const message = `QA has issued ${verdict.verdict}. Only a repair cycle allows a new verdict.`;
  return refuse({ code: "OUT_OF_ORDER", message });
}

function movesOf(request: Request, { role, state }: Move): Moves {
  // A verdict from before RD went back to work says nothing about what it hands over next.
  const handsOver = role === "rd" && state === "qa-handoff" && !hasReached(request, "rd", state);
  return {
    [role]: state,
    ...(handsOver && hasReached(request, "qa", "verdict-issued") && { qa: "draft" }),
  };
}

/** Moves one role of a request to a state, through that state's gate. */
export async function transition(
  ctx: Context,
  options: GateOptions & { rid: string; role: Role; state: string },
): Promise<Report<Transition>> {
  const { role, reason } = options;
  const state = statesOf(role).find((name) => name === options.state.toLowerCase());
  if (!state)
    throw new PeaksError(
      "USAGE",
      `The states of ${role} are ${statesOf(role).join(", ")}; not "${options.state}".`,
    );
  const move = { role, state };
  const loaded = await load(ctx, requireRequest(ctx, options));
  const attempt = attemptOf(ctx, loaded.request, "transition", options);
  const { id } = loaded.request;
  const kind = kindOf(loaded.request, move);
  const gate = kind === "gated" ? gateOf(role, state) : undefined;
  const retry = retryCommand(transitionCommand(id, role, state), options, attempt.asks);
  const guard = (request: Request): void => {
    if (kindOf(request, move) === kind) return;
    throw refusal(
      `${id} was not moved`,
      [{ code: "OUT_OF_ORDER", message: "Another call moved the request on meanwhile." }],
      retry,
    );
  };

  let passed = { bench: loaded.bench, warnings: [] as string[] };
  if (gate) {
    passed = await passGate(ctx, loaded, {
      attempt: { ...attempt, gate },
      options,
      retry,
      guard: ({ request }) => guard(request),
      commit: ({ request }, note) => applyMoves(ctx, request, movesOf(request, move), note),
    });
  } else {
    if (kind === "cycle" && attempt.asks === "all" && !attempt.confirm) {
      throw refusal(
        `${id} cannot start a repair cycle`,
        [{ code: "CONFIRMATION_REQUIRED", message: "Strict mode needs --confirm." }],
        retry,
      );
    }
    await withRequest(ctx, loaded.request, (request) => {
      guard(request);
      const verdict = kind === "cycle" && issuedVerdict(request);
      if (verdict) startCycle(ctx, request, verdict, reason);
      else applyMoves(ctx, request, { [role]: state }, reason);
    });
  }

  const after = onBench(reread(ctx, loaded.request), passed.bench);
  const { request, code } = after;
  const verdict =
    kind === "cycle" || state === "verdict-issued" ? request.proof.verdict : undefined;
  const data: Transition = {
    ...{ requestId: id, role, state, path: documentPath(request, role) },
    previousState: loaded.request.documents[role]?.state ?? null,
    ...(verdict && { verdict: verdict.verdict, reasons: verdict.reasons }),
    repairCycle: kind === "cycle" ? repairStatus(request).cycleCount : undefined,
  };
  const additions =
    kind === "plain" ? [] : await afterGate(ctx, after, gate, currentStep(request, code));
  return withAdditions({ data, warnings: passed.warnings }, additions);
}
