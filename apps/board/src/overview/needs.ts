import { actions, advanceGate, judge, type Problem, type Standing } from "@peaks/gates";
import { roles } from "@peaks/gates/documents";
import { findRequest } from "@peaks/requests";
import { orAbsent } from "@peaks/runtime-fs";
import { readRecord } from "@peaks/session";
import { type Action, action, present } from "@peaks/text";
import type { CardTarget, Reading } from "./card.js";
import { aimedAt } from "./checkout.js";
import { isRecent, pauseNote, type Saved } from "./saved.js";

/** The most urgent first. */
export const needKinds = ["lost", "question", "blocked", "failing", "landing", "paused"] as const;

/** Something that waits for the user. */
export interface Need {
  kind: (typeof needKinds)[number];
  title: string;
  reasons: string[];
  /** What to run from the board's root, in order. */
  steps: { label: string; command: Action }[];
  /** What it is about. */
  request?: CardTarget;
  group?: string;
  wds?: string[];
}

type Call = [kind: Need["kind"], reasons: (string | undefined)[], label: string, command: Action];

/** What `advance` would object to, short of running the checks. */
function objections({ subject, asks }: Reading, confirm: boolean): Problem[] {
  const gate = subject && advanceGate(subject.request, subject.code);
  return gate ? judge({ ...subject, gate, by: "advance", asks, confirm }) : [];
}

/** A mode's pause that is all that is left of a step. An agent asks before it calls `advance`, so no refusal records it. */
function pauseAhead(reading: Reading): string[] {
  // Nothing but a run of the checks tells that an implementation is finished.
  if (reading.card.step === "implement") return [];
  const problems = objections(reading, false);
  const pauses = problems.flatMap(({ asks }) => (asks?.about === "step" ? asks.question : []));
  return pauses.length === problems.length ? pauses : [];
}

/** Everything that `--confirm` would approve. That is offered only while the gate has no other objection. */
function question(reading: Reading, { questions, failure, next }: Standing): Call | undefined {
  const asked = questions.length > 0 ? questions : pauseAhead(reading);
  if (asked.length === 0 || !reading.subject) return undefined;
  const { id, state, acceptance } = reading.subject.request;
  const dropped = state.agreed
    .filter((item) => !acceptance.some((each) => each.id === item.id))
    .map((item) => `${item.id} was: ${item.text}`);
  const reasons = [...asked, ...dropped];
  return next && !failure && objections(reading, true).length === 0
    ? ["question", reasons, "If you agree", next]
    : ["question", reasons, "Its agent has more to do first. See what", actions.next(id)];
}

function block({ summary: { id, state }, standing }: Reading): Call {
  const { why, obstacle } = standing ?? {};
  if (obstacle?.fix) return ["blocked", [why], "Go to its work", obstacle.fix];
  if (state.closed) return ["blocked", [why], "Allow another try", actions.reopen(id)];
  const role = roles.find((each) => state.roles[each] === "blocked");
  if (!role) return ["blocked", [why], "See what it needs", actions.next(id)];
  const back = actions.transition(id, role, state.parked[role] ?? "draft");
  return ["blocked", [why], "Once it is settled, lift the block", back];
}

function callsOf(reading: Reading): Call[] {
  const { card, standing, record, owner, checkpoint } = reading;
  const id = card.requestId;
  if (!standing) return [];
  if (card.step === "done")
    return card.status === "blocked" && isRecent(card.updatedAt, owner) ? [block(reading)] : [];
  const { failure, status, why } = standing;
  const noted = checkpoint?.requestId === id ? checkpoint.openQuestions : [];
  const detail = failure?.detail?.split("\n").slice(0, 2).join("\n");
  const resume = action("peaks resume", "--rid", id);
  const hasFailed = status === "failing" && !card.checking;
  return present<Call>(
    question(reading, standing),
    noted.length > 0 && ["question", noted, "See where it stands", resume],
    status === "blocked" && block(reading),
    hasFailed && ["failing", [why, detail], "See what failed", actions.next(id)],
    record.pause && ["paused", [pauseNote(checkpoint)], "Take it up again", actions.accept(id)],
  );
}

/** A command for a request, as it has to be run from the board's root. */
export function commandFor({ card, checkout }: Reading, command: Action): Action {
  const { requestId, sessionId, worktree } = card;
  // Another session may use the same request id.
  const isAmbiguous =
    command.command.startsWith("peaks") &&
    orAbsent(() => findRequest(checkout.ctx, requestId))?.session.id !== sessionId;
  return aimedAt(worktree, isAmbiguous ? command.with("--session-id", sessionId) : command);
}

/** What one request needs of the user. */
export function requestNeeds(reading: Reading): Need[] {
  const { card, summary } = reading;
  const { requestId, sessionId, worktree, title } = card;
  if (summary.isCopy) return [];
  return callsOf(reading).map(([kind, reasons, label, command]) => ({
    kind,
    title,
    reasons: reasons.filter((reason) => reason !== undefined),
    steps: [{ label, command: commandFor(reading, command) }],
    request: { requestId, sessionId, worktree },
  }));
}

/** The pauses of sessions that had no request open, such as one that drives a group. */
export function sessionNeeds(saved: readonly Saved[]): Need[] {
  return saved.flatMap(({ checkout: { ctx, worktree }, session, checkpoint }): Need | [] => {
    if (checkpoint.requestId || !orAbsent(() => readRecord(ctx.root, session))?.pause) return [];
    const clear = action("peaks pause", "--clear", "--session-id", session.id);
    return {
      kind: "paused",
      title: `Session ${session.id}`,
      reasons: [pauseNote(checkpoint)],
      steps: [{ label: "Lift the pause", command: aimedAt(worktree, clear) }],
    };
  });
}
