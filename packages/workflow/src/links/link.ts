import type { PrdContent } from "@peaks/artifacts";
import type { Code, Gate, Outcome, Problem, StepId } from "@peaks/gates";
import type { ProofFile, Request, Workbench } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import type { StartOptions } from "../commands/start.js";
import type { Step } from "../step.js";

/** What a link adds to a command's result. */
export interface Addition {
  data?: object;
  warnings?: string[];
  nextActions?: string[];
}

/** A request and its code, as a link sees them. */
export interface Subject {
  request: Request;
  code: Code;
}

/** How another feature takes part in the life of a request. */
export interface Link {
  /** Before `start` writes anything. It may refuse, or say what the request is about. */
  prepare?(
    ctx: Context,
    options: StartOptions,
  ): Promise<{ prd?: PrdContent; link?: ProofFile["link"] } | undefined>;
  /** After `start` has made the request. */
  started?(ctx: Context, subject: Subject): Promise<Addition | undefined>;
  /** Objections at a gate. Gates are cumulative, so compare with `atLeast`. It writes nothing. */
  problems?(ctx: Context, subject: Subject & { gate: Gate; bench: Workbench }): Promise<Problem[]>;
  /** Optional files and notes for the step that is about to be printed. It writes nothing. */
  guide?(
    ctx: Context,
    subject: Subject & { step: StepId },
  ): Promise<Partial<Pick<Step, "write" | "notes">> | undefined>;
  /** Markdown for the end of the generated handoff. */
  handoff?(ctx: Context, subject: Subject): Promise<string[]>;
  /** After a gate has passed, outside the request's lock. */
  passed?(ctx: Context, subject: Subject & { gate: Gate }): Promise<Addition | undefined>;
  /** After the request has closed or been abandoned, outside its lock. */
  ended?(
    ctx: Context,
    subject: Subject & { outcome: Outcome | "abandoned" },
  ): Promise<Addition | undefined>;
}
