import type { Code, Outcome, Proof, ProofEvent, RequestFacts, StepId } from "@peaks/gates";
import {
  currentStep,
  describeReason,
  gapsBefore,
  issuedVerdict,
  judge,
  outdatedBy,
  repairStatus,
  stepGates,
} from "@peaks/gates";
import { nameSome } from "@peaks/text";

type Trouble = "blocked" | "outdated" | "failing" | "repairing";
export type Status = Trouble | Outcome | "active" | "paused" | "abandoned" | "damaged";

/** Where a request is, and what holds it up. */
export interface Standing {
  /** `null` if its files are too damaged to tell. */
  step: StepId | null;
  status: Status;
  why?: string;
  repairCycle?: number;
}

export interface CheckRun extends Pick<ProofEvent, "at" | "text"> {
  name: string;
  passed: boolean;
}

/** The latest run of each check among these events. */
export function latestRuns(events: readonly ProofEvent[]): CheckRun[] {
  const runs = events
    .filter(({ kind }) => kind === "check")
    .map(({ at, text }) => {
      const [name = "", status] = text.split(" ");
      return [name, { name, at, text, passed: status === "passed" }] as const;
    });
  return [...new Map(runs).values()];
}

export function firstReason(
  verdict: Pick<NonNullable<Proof["verdict"]>, "reasons"> | undefined,
): string | undefined {
  const [reason] = verdict?.reasons ?? [];
  return reason && describeReason(reason);
}

/** What has changed under a sealed document, as a list for a sentence. Empty if it is current. */
export function outdatedCauses(...asked: Parameters<typeof outdatedBy>): string[] {
  const { files, criteria } = outdatedBy(...asked);
  return criteria ? ["the acceptance criteria", ...files] : files;
}

type Sign = (request: RequestFacts, code: Code) => string | undefined;

const parked: Sign = ({ documents }) => {
  const blocked = Object.values(documents).find(({ state }) => state === "blocked");
  return blocked && (blocked.notes.at(-1)?.text ?? `${blocked.role.toUpperCase()} is blocked.`);
};

const blockedByVerdict: Sign = (request) => {
  const verdict = issuedVerdict(request);
  if (verdict?.decision !== "block") return undefined;
  return firstReason(verdict) ?? "The verdict is a block.";
};

const blockedByReview: Sign = (request, code) => {
  if (currentStep(request, code) !== "review") return undefined;
  // Which files the request changed has no bearing here, and would cost a call to git.
  const trial = { request, code: { ...code, changes: () => undefined }, by: "advance" } as const;
  const problems = judge({ ...trial, gate: stepGates.review.gate });
  return problems.find((problem) => problem.code === "REVIEW_BLOCKED")?.message;
};

const failedCheck: Sign = ({ proof: { events } }) => {
  const sinceLastMove = events.slice(events.findLastIndex(({ kind }) => kind === "transition") + 1);
  return latestRuns(sinceLastMove).find(({ passed }) => !passed)?.text;
};

const underRepair: Sign = (request, code) => {
  const recorded = request.proof.verdict;
  const issued = issuedVerdict(request);
  const verdict =
    issued?.decision === "repair" ? issued : recorded?.repaired ? undefined : recorded;
  if (!verdict || currentStep(request, code) !== "implement") return undefined;
  return firstReason(verdict) ?? "QA returned the work.";
};

const outdatedEvidence: Sign = (request, code) => {
  const gap = gapsBefore("handoff", request, code).find(({ why }) => why === "outdated");
  const causes = gap && nameSome(outdatedCauses(gap.evidence, request, code), 3);
  return gap && `${gap.evidence.spec.title} predates changes to ${causes}.`;
};

/** The first that shows decides. */
const signs: [Trouble, Sign][] = [
  ["blocked", parked],
  ["blocked", blockedByVerdict],
  ["failing", failedCheck],
  ["repairing", underRepair],
  ["outdated", outdatedEvidence],
  ["blocked", blockedByReview],
];

/** Where an open request stands. */
export function standingOf(request: RequestFacts, code: Code): Standing {
  const place = {
    step: currentStep(request, code),
    repairCycle: repairStatus(request).cycleCount || undefined,
  };
  for (const [status, sign] of signs) {
    const why = sign(request, code);
    if (why) return { ...place, status, why };
  }
  return { ...place, status: "active" };
}
