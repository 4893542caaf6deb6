import type { EvidenceSpec } from "../documents/evidence-table.js";
import { isLight } from "../documents/vocabulary.js";
import {
  blockingProblems,
  contentProblems,
  missingProblem,
  prdProblems,
  staleProblem,
  unreadableKarpathy,
} from "../evidence-rules.js";
import type { Gate } from "../gates.js";
import { atLeast } from "../gates.js";
import { transitionCommand } from "../problems.js";
import { reviewedOtherCode } from "../seals.js";
import type { Rule, Trial } from "../trial.js";

function neededFrom({ id, step }: EvidenceSpec, by: Trial["by"]): Gate {
  if (id === "test-cases" && by === "transition") return "qa-running";
  return step === "plan" ? "spec-locked" : step === "review" ? "qa-handoff" : "verdict-issued";
}

export const prdFilledIn: Rule = ({ request }) =>
  isLight(request.type) ? [] : prdProblems(request);

export const evidenceHolds: Rule = ({ request, code, gate, by, reaffirm }) =>
  request.evidence
    .filter(({ spec }) => atLeast(gate, neededFrom(spec, by)))
    .flatMap((evidence) => [
      missingProblem(evidence),
      ...contentProblems(evidence, request),
      reaffirm ? undefined : staleProblem(evidence, request, code),
      ...blockingProblems(evidence),
    ])
    .filter((problem) => problem !== undefined);

export const karpathyReadable: Rule = ({ request, gate }) =>
  atLeast(gate, "verdict-issued") ? unreadableKarpathy(request) : [];

/** QA documents that were never sealed may be older than a change that qa-handoff has not seen. */
export const handedOffThisCode: Rule = ({ request, code, gate, reaffirm }) => {
  if (!atLeast(gate, "verdict-issued") || reaffirm) return [];
  const isSealed = (id: string): boolean =>
    request.proof.seals.some(({ evidence }) => evidence === id);
  const unsealed = request.evidence.some(
    ({ spec, missing }) => spec.step === "qa" && !missing && !isSealed(spec.id),
  );
  if (!unsealed || !reviewedOtherCode(request, code)) return [];
  return [
    {
      code: "EVIDENCE_STALE",
      key: "stale:qa-handoff",
      perCode: true,
      message:
        "The code changed after RD handed it to QA. Hand it over again, then redo the QA documents.",
      fix: transitionCommand(request.id, "rd", "qa-handoff"),
    },
  ];
};
