import type { Moves, Problem, Reason } from "@peaks/gates";
import {
  currentStep,
  gateOf,
  hasReached,
  issuedVerdict,
  repairStatus,
  transitionCommand,
} from "@peaks/gates";
import type { Role, State } from "@peaks/gates/documents";
import { isParked, statesOf } from "@peaks/gates/documents";
import type { Request } from "@peaks/requests";
import { documentPath, isAbandoned, requireRequest } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { PeaksError } from "@peaks/runtime-fs";
import { withAdditions } from "../additions.js";
import { afterGate } from "../aftermath.js";
import { startCycle } from "../cycle.js";
import type { GateOptions } from "../gate/options.js";
import { attemptOf, retryCommand } from "../gate/options.js";
import type { Passed } from "../gate/pass.js";
import { passGate } from "../gate/pass.js";
import { overtaken, refusal } from "../gate/refusal.js";
import type { Addition } from "../links.js";
import type { Loaded } from "../load.js";
import { load, onBench, reread, withRequest } from "../load.js";
import type { Move, MoveKind } from "../move-kind.js";
import { kindOf } from "../move-kind.js";
import { applyMoves } from "../moves.js";
import { reviveCommand } from "./abandon.js";

export interface Transition extends Move {
  requestId: string;
  previousState: State | null;
  path: string;
  /** The verdict that the transition issued, or that started a repair cycle. */
  verdict?: string;
  reasons?: Reason[];
  repairCycle?: number;
}

const unconfirmed: Problem = {
  code: "CONFIRMATION_REQUIRED",
  message: "Strict mode needs --confirm.",
};

function parseMove(role: Role, typed: string): Move {
  const states = statesOf(role);
  const state = states.find((name) => name === typed.toLowerCase());
  if (state) return { role, state };
  throw new PeaksError("USAGE", `The states of ${role} are ${states.join(", ")}; not "${typed}".`);
}

function movesOf(request: Request, { role, state }: Move): Moves {
  // A verdict from before RD went back to work says nothing about what it hands over next.
  const handsOver = role === "rd" && state === "qa-handoff" && !hasReached(request, "rd", state);
  return {
    [role]: state,
    ...(handsOver && hasReached(request, "qa", "verdict-issued") && { qa: "draft" }),
  };
}

/** Records a move in the way that its kind calls for, or throws the refusal. */
async function makeMove(
  ctx: Context,
  loaded: Loaded,
  move: Move & { kind: MoveKind },
  options: GateOptions,
): Promise<Passed> {
  const { role, state, kind } = move;
  const { id } = loaded.request;
  const attempt = attemptOf(ctx, loaded.request, "transition", options);
  const retry = retryCommand(transitionCommand(id, role, state), options, attempt.asks);
  const guard = ({ request }: { request: Request }): void => {
    if (kindOf(request, move) !== kind) throw overtaken(id);
  };

  const gate = gateOf(role, state);
  if (kind === "gated" && gate) {
    return passGate(ctx, loaded, {
      attempt: { ...attempt, gate },
      options,
      retry,
      guard,
      commit: ({ request }, note) => applyMoves(ctx, request, movesOf(request, move), note),
    });
  }
  if (kind === "cycle" && attempt.asks === "all" && !attempt.confirm)
    throw refusal(`${id} cannot start a repair cycle`, [unconfirmed], retry);
  await withRequest(ctx, loaded.request, (request) => {
    guard({ request });
    const verdict = kind === "cycle" && issuedVerdict(request);
    if (verdict) startCycle(ctx, request, verdict, options.reason);
    else applyMoves(ctx, request, { [role]: state }, options.reason);
  });
  return { bench: loaded.bench, warnings: [] };
}

/** `abandon` defers every role, so bringing one back does not bring the request back. */
function stillAbandoned(request: Request, { state }: Move): Addition | undefined {
  if (isParked(state) || !isAbandoned(request, true)) return undefined;
  return {
    warnings: [`${request.id} is still abandoned, as another of its roles is deferred.`],
    nextActions: [reviveCommand(request.id)],
  };
}

/** Moves one role of a request to a state, through that state's gate. */
export async function transition(
  ctx: Context,
  options: GateOptions & { rid: string; role: Role; state: string },
): Promise<Report<Transition>> {
  const move = parseMove(options.role, options.state);
  const { role, state } = move;
  const before = await load(ctx, requireRequest(ctx, options));
  const kind = kindOf(before.request, move);
  const { bench, warnings } = await makeMove(ctx, before, { ...move, kind }, options);

  const after = onBench(reread(ctx, before.request), bench);
  const { request, code } = after;
  const verdict =
    kind === "cycle" || state === "verdict-issued" ? request.proof.verdict : undefined;
  const data: Transition = {
    requestId: request.id,
    ...move,
    path: documentPath(request, role),
    previousState: before.request.documents[role]?.state ?? null,
    verdict: verdict?.verdict,
    reasons: verdict?.reasons,
    repairCycle: kind === "cycle" ? repairStatus(request).cycleCount : undefined,
  };
  const gate = kind === "gated" ? gateOf(role, state) : undefined;
  const additions =
    kind === "plain" ? [] : await afterGate(ctx, after, gate, currentStep(request, code));
  return withAdditions({ data, warnings }, [...additions, stillAbandoned(request, move)]);
}
