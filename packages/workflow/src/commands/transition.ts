import type { Reason } from "@peaks/gates";
import { actions, currentStep, isAbandoned } from "@peaks/gates";
import { isParked, type Role, type State, statesOf } from "@peaks/gates/documents";
import { documentPath, keepCopy, type Request, requireRequest } from "@peaks/requests";
import { type Context, PeaksError, type Report } from "@peaks/runtime-fs";
import { afterMove } from "../aftermath.js";
import { type GateOptions, gateFlags, retryOf } from "../gate/flags.js";
import { tryIntent } from "../gate/try.js";
import { type Addition, withAdditions } from "../links.js";
import { load } from "../load.js";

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

function parseState(role: Role, typed: string): State {
  const states = statesOf(role);
  const state = states.find((name) => name === typed.toLowerCase());
  if (state) return state;
  throw new PeaksError("USAGE", `The states of ${role} are ${states.join(", ")}; not "${typed}".`);
}

/** `abandon` defers every role, so bringing one back does not bring the request back. */
function stillAbandoned({ id, state }: Request, moved: State): Addition | undefined {
  if (isParked(moved) || !isAbandoned(state)) return undefined;
  return {
    warnings: [`${id} is still abandoned, as another of its roles is deferred.`],
    nextActions: [actions.accept(id)],
  };
}

/** Moves one role of a request to a state, through that state's gate. */
export async function transition(
  ctx: Context,
  options: GateOptions & { rid: string; role: Role; state: string },
): Promise<Report<Transition>> {
  const { role } = options;
  const state = parseState(role, options.state);
  const before = await load(ctx, requireRequest(ctx, options));
  const flags = gateFlags(ctx, before.request, "transition", options);
  const retry = retryOf(
    actions.transition(before.request.id, role, state),
    flags,
    options.sessionId,
  );
  const after = await tryIntent(
    ctx,
    before,
    { to: "transition", role, state, ...flags },
    retry,
    options.wait,
  );

  const { request, code, gate, warnings } = after;
  const repairCycle = after.events.some(({ type }) => type === "repair")
    ? request.state.cycles
    : undefined;
  const { verdict, reasons } =
    ((repairCycle || state === "verdict-issued") && request.state.verdict) || {};
  const previousState = before.request.state.roles[role] ?? null;
  const data = {
    requestId: request.id,
    role,
    state,
    path: documentPath(request, role),
    previousState,
    verdict,
    reasons,
    repairCycle,
  };
  const additions =
    gate || repairCycle
      ? await afterMove(ctx, after, gate, currentStep(request, code))
      : [void (await keepCopy(ctx.root, request))];
  return withAdditions({ data, warnings }, [...additions, stillAbandoned(request, state)]);
}
