import type { ItemProof, OpenStep, Outcome, Reason, Standing, StepId } from "@peaks/gates";
import { acceptanceOf, actions, prdPath, standingOf, type Test } from "@peaks/gates";
import { isLight } from "@peaks/gates/documents";
import { findRequest, type Request, type Subject } from "@peaks/requests";
import { attempt, type Context } from "@peaks/runtime-fs";
import { type Action, cut } from "@peaks/text";
import { asksOf } from "./gate/flags.js";
import type { CheckSummary } from "./gate/try.js";
import { askLinks } from "./links.js";

export interface Step {
  id: StepId;
  instruction: string;
  write: { evidence: string; path: string; required: boolean }[];
  /** What to read first, for someone who has just taken the work up. */
  read?: string[];
  /** What to run once the work is done. */
  command: Action | null;
  /** Shows what has changed since the documents that are outdated. */
  diff?: Action;
  /** What the user has been asked, and has not answered. */
  questions?: string[];
  /** Why no gate can pass: its work is on another branch or in a stash, or a merge is unfinished. */
  obstacle?: string;
  /** The last check that did not pass, with the tests that failed and the path of its log. */
  failure?: { check: string; status: string; detail?: string; log?: string };
  /** A check is still running, and the command joins it. */
  checking?: boolean;
  /** Why QA sent the work back, or blocked it. */
  reasons?: Reason[];
  omittedReasons?: number;
  repairCycle?: number;
  notes?: string[];
  /** For the review and at the end: what each item rests on. The review also gets each item's text, and the rewritten tests. */
  acceptance?: (ItemProof & { text?: string })[];
  rewritten?: Test[];
  outcome?: Outcome;
  handoff?: string;
}

export interface StepData {
  requestId: string;
  step: Step;
  /** The test checks that the gate which has just passed rests on. */
  checks?: CheckSummary[];
}

const instructions: Record<OpenStep, string> = {
  prd: "Fill in the PRD's goals and acceptance criteria. Leave its Status section alone.",
  plan: "Read the code involved, then write these. Change no source yet.",
  implement: "Write the code and its tests. The gate needs a test that fails without the change.",
  review:
    "Review the diff, and whether each test expects the right thing. Each review names the files it examined, and has a line `verdict: pass`, `warn` or `block`.",
  qa: "Try each acceptance item for real and record what happened, with a verdict line in each file.",
  handoff: "Nothing is left to write. Advancing closes the request.",
};

const smallInstructions: Partial<typeof instructions> = {
  prd: "Fill in the PRD's goal and acceptance items. One item is enough. With several, name each one's tests under Test cases.",
  review:
    "Review the diff: its correctness, security and performance, and whether each test expects the right thing. A pass closes the request.",
};

const endings: Record<Outcome, string> = {
  passed:
    "Every gate passed. Tell the user, and commit only on their word, with what is new in .peaks/.",
  bypassed: "Closed with waived gates. Tell the user which.",
  blocked: "Closed as blocked. Give the user the reasons word for word.",
  unverified:
    "A handoff was written without passing the gates. Advancing takes the request through them.",
};

function instructionFor(
  { state }: Request,
  step: OpenStep,
  { obstacle, due, next }: Standing,
): string {
  if (obstacle?.fix) return `${obstacle.message} \`${obstacle.fix}\` comes before anything else.`;
  if (state.returned && step === "implement")
    return `It passed, and could not land. ${state.returned.cause.split("\n")[0]} ${obstacle?.message ?? ""}`.trim();
  const isRepair = step === "implement" && state.verdict && !state.verdict.repaired;
  const work =
    due === "repair"
      ? "QA returned the work. Run the command to start the repair cycle, then fix only the reasons given."
      : isRepair
        ? "Fix only the reasons given, each with a test that fails first."
        : step === "implement" && isLight(state.type)
          ? "Make the change."
          : state.grewAs && step === "plan"
            ? `This is no small request, as ${state.grewAs}. Keep the code, and write these.`
            : (state.small && smallInstructions[step]) || instructions[step];
  return next?.args.includes("--confirm")
    ? `${work} Get the user's yes before you run the command.`
    : work;
}

/** The last check that did not pass: one of its own, or else one that a landing ran. */
function failureOf({ state }: Request, failure: Standing["failure"]): Step["failure"] {
  if (failure)
    return {
      check: failure.name,
      status: failure.status,
      detail: failure.detail,
      log: failure.log,
    };
  const detail = state.returned?.cause.split("\n").slice(1).join("\n");
  return detail ? { check: "landing", status: "failed", detail } : undefined;
}

/**
 * A request's standing as the step for an agent. `sessionId` is the session that the user named.
 * `reopen` passes over a handoff that was written by hand, as `advance` does.
 */
export async function stepOf(
  ctx: Context,
  subject: Subject,
  sessionId?: string,
  reopen = false,
): Promise<Step> {
  const { request, code } = subject;
  const standing = standingOf(
    reopen ? { ...request, handoff: undefined } : request,
    code,
    asksOf(ctx, request, "advance"),
  );
  const { step: id, outcome, next, gaps, questions, repairCycle, failure } = standing;
  // Another session may use the same request id.
  const needsSession =
    sessionId && attempt(() => findRequest(ctx, request.id)?.session.id) !== sessionId;
  const aimed = (action: Action): Action =>
    needsSession ? action.with("--session-id", sessionId) : action;
  const { items: reasons, omitted } = cut(standing.reasons, 10);
  const proof = request.state.proofs.at(-1);
  const items = id === "done" || id === "review" ? acceptanceOf(request, proof) : [];
  const common = {
    command: next && aimed(next),
    ...(reasons.length > 0 && { reasons, omittedReasons: omitted || undefined }),
  };
  if (id === "done") {
    const abandoned = `Abandoned. Its files stay, and \`${common.command}\` takes it up again.`;
    if (!outcome) return { id, instruction: abandoned, write: [], command: null };
    return {
      id,
      instruction: endings[outcome],
      write: [],
      ...common,
      outcome,
      acceptance: items.length > 0 ? items : undefined,
      handoff: request.handoff,
    };
  }

  const guides = await askLinks(ctx, (link) => link.guide?.(ctx, { ...subject, step: id }));
  const checks = id === "implement" && (await import("./gate/check-notes.js"));
  const notes = [
    ...(checks ? await checks.checkNotes(ctx, subject) : []),
    ...guides.flatMap((guide) => guide.notes ?? []),
  ];
  const isOutdated = gaps.some(
    ({ evidence, files }) => evidence.spec.step === id && files.length > 0,
  );
  // Of reviews that have passed, only the outdated ones have to be written again.
  const isRedone = isOutdated && id === "review" && request.state.reviewed;
  const own = (isRedone ? gaps.map(({ evidence }) => evidence) : request.evidence)
    .filter(({ spec }) => spec.step === id)
    .map(({ spec, path, required }) => ({ evidence: spec.id, path, required }));
  // After a landing has given it back, the documents from before may still cover the code.
  const stillHolds =
    (id === "review" || id === "qa") &&
    request.ledger.findLast(({ type }) => type === "returned" || type === "repair")?.type ===
      "returned" &&
    !gaps.some(({ evidence }) => evidence.spec.step === id);
  return {
    id,
    instruction: stillHolds
      ? "What was written for this step still holds. Run the command."
      : instructionFor(request, id, standing),
    write: [
      ...(id === "prd"
        ? [{ evidence: "prd", path: prdPath(request), required: true }]
        : stillHolds
          ? []
          : own),
      ...guides.flatMap((guide) => guide.write ?? []),
    ],
    ...common,
    diff: isOutdated ? aimed(actions.diff(request.id).with("--since-review")) : undefined,
    acceptance: items.some(({ tests }) => tests.length > 0)
      ? items.map((item, at) => ({ ...item, text: request.acceptance[at]?.text }))
      : undefined,
    rewritten: id === "review" && proof?.counts.rewritten ? proof.tests.rewritten : undefined,
    questions: questions.length > 0 ? questions : undefined,
    obstacle: standing.obstacle?.message,
    failure: failureOf(request, failure),
    checking: request.isChecking || undefined,
    repairCycle,
    notes: notes.length > 0 ? notes : undefined,
  };
}
