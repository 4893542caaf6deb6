import type { Problem, Ruling } from "@peaks/gates";
import { advanceCommand, documentedVerdict, gateOf, issuedVerdict } from "@peaks/gates";
import type { Role, State } from "@peaks/gates/documents";
import { isParked } from "@peaks/gates/documents";
import type { Request } from "@peaks/requests";
import { PeaksError } from "@peaks/runtime-fs";
import { commandLine } from "@peaks/text";
import { refuseClosed } from "./commands/abandon.js";
import { cycleProblem } from "./cycle.js";
import { refusal } from "./gate/refusal.js";

export interface Move {
  role: Role;
  state: State;
}

/** A move starts a repair cycle, or has a gate, or is just recorded. */
export type MoveKind = "cycle" | "gated" | "plain";

/** Whether a move leaves a verdict against the work as it is: it parks, stays, or closes a block. */
function respects(request: Request, { role, state }: Move, verdict: Ruling): boolean {
  const from = request.documents[role]?.state;
  const stays =
    state === (isParked(from) ? request.proof.parked[role] : from) &&
    documentedVerdict(request).verdict === verdict.verdict;
  const closesBlocked = verdict.decision === "block" && gateOf(role, state) === "close";
  return isParked(state) || stays || closesBlocked;
}

/** How a move is handled. One that no gate could allow is refused. */
export function kindOf(request: Request, move: Move): MoveKind {
  const { id, documents, proof } = request;
  const { role, state } = move;
  const refuse = (problem: Problem): never => {
    const advance = advanceCommand(id);
    throw refusal(`${id} cannot go to ${role} ${state}`, [problem], advance);
  };
  if (role === "prd" && !documents.prd) {
    const init = commandLine("peaks", "request", "init", "--role", "prd", "--id", id, "--apply");
    throw new PeaksError("REQUEST_NOT_FOUND", `${id} has no PRD.`, { nextActions: [init] });
  }
  if (proof.closed && (role === "sc" || documents[role]?.state === state)) return "plain";
  refuseClosed(request);

  const verdict = issuedVerdict(request);
  if (verdict && role === "rd" && state === "spec-locked") {
    const problem = cycleProblem(request, verdict);
    return problem ? refuse(problem) : "cycle";
  }
  if (!verdict || verdict.decision === "accept" || role === "prd" || role === "ui")
    return gateOf(role, state) ? "gated" : "plain";
  if (respects(request, move, verdict)) return "plain";
  const message = `QA has issued ${verdict.verdict}. Only a repair cycle allows a new verdict.`;
  return refuse({ code: "OUT_OF_ORDER", message });
}
