import { oneLine, redact } from "@peaks/text";
import type { Consent } from "../attempt.js";
import { type Role, roles, type State } from "../documents/vocabulary.js";
import type { Moves } from "../gates.js";
import type { NewEvent } from "../ledger/events.js";
import type { Problem } from "../problems.js";
import type { Amendment } from "./amend.js";

/** The flags of a command that tries a gate. */
export interface GateFlags extends Consent {
  reason?: string;
  /** Waives the problems that are present, for `reason`. */
  allowIncomplete?: boolean;
}

/** What a command wants of a request. */
export type Intent =
  | ({ to: "advance" } & GateFlags)
  | ({ to: "transition"; role: Role; state: State } & GateFlags)
  | Amendment;

/** New events, or the problems that refuse a command. A refusal is on the record too, so it has events. */
export interface Decision {
  events: NewEvent[];
  problems: Problem[];
  /** Whether the same command is the way on, once the problems are dealt with. */
  retryable?: boolean;
  /** Documents that must stop counting before the events are recorded. They are renamed, never deleted. */
  setAside?: "handoff" | "reviews";
}

export function refuse(...problems: Problem[]): Decision {
  return { events: [], problems, retryable: problems.some(({ fix }) => !fix) };
}

export function accept(...events: NewEvent[]): Decision {
  return { events, problems: [] };
}

/** Users' words as the ledger keeps them. */
export function remark(text: string | undefined): string | undefined {
  return text && oneLine(redact(text));
}

/** The events that record some states, with the note on the first of them. */
export function moveEvents(moves: Moves, note?: string): NewEvent[] {
  return roles
    .flatMap((role) => (moves[role] ? { role, state: moves[role] } : []))
    .map((move, index) => ({
      type: "moved",
      ...move,
      note: index === 0 ? remark(note) : undefined,
    }));
}
