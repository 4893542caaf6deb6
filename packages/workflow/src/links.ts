import type { ChangeLink, Gate, Outcome, Problem, StepId } from "@peaks/gates";
import type { PrdContent } from "@peaks/gates/documents";
import type { Subject, Summary } from "@peaks/requests";
import { type Context, errorMessage, type Report } from "@peaks/runtime-fs";
import type { Action } from "@peaks/text";
import { distinctActions } from "@peaks/text";
import type { StartOptions } from "./commands/start.js";
import type { Step } from "./step.js";

/** What a link adds to a command's result. */
export interface Addition {
  data?: object;
  warnings?: string[];
  nextActions?: Action[];
}

/** How another feature takes part in the life of a request. */
export interface Link {
  /** Before `start` writes anything. It may refuse, or say what the request is about. */
  prepare?(
    ctx: Context,
    options: StartOptions,
  ): Promise<{ prd?: PrdContent; link?: ChangeLink } | undefined>;
  /** After `start` has made the request. */
  started?(ctx: Context, subject: Subject): Promise<Addition | undefined>;
  /** Objections at a gate. Gates are cumulative, so compare with `atLeast`. */
  problems?(ctx: Context, subject: Subject & { gate: Gate }): Promise<Problem[]>;
  /** Optional files and notes for the step that is about to be printed. It writes nothing. */
  guide?(
    ctx: Context,
    subject: Subject & { step: StepId },
  ): Promise<Partial<Pick<Step, "write" | "notes">> | undefined>;
  /** Markdown for the end of the generated handoff. */
  handoff?(ctx: Context, subject: Subject): Promise<string[]>;
  /** After a gate has passed, outside the request's lock. */
  passed?(ctx: Context, subject: Subject & { gate: Gate }): Promise<Addition | undefined>;
  /** When the user has said yes to resuming a request, before anything is written. It may refuse. */
  accepting?(ctx: Context, request: Summary): Promise<Addition | undefined>;
  /** Once that request is in the checkout, before its code is recorded. */
  accepted?(ctx: Context, subject: Subject & { wasCopy: boolean }): Promise<Addition | undefined>;
  /** After a session has been paused, with its open request if it has one. */
  paused?(ctx: Context, requestId: string | null): Promise<Addition | undefined>;
  /** After the request has closed or been abandoned, outside its lock. */
  ended?(
    ctx: Context,
    subject: Subject & { outcome: Outcome | "abandoned" },
  ): Promise<Addition | undefined>;
}

/** A context that names the features which take part in requests. They are loaded on first use. */
export interface LinkedContext extends Context {
  links?(): Promise<readonly Link[]>;
}

/** Asks every link in turn, and gives the answers of those that have one. */
export async function askLinks<T>(
  ctx: LinkedContext,
  ask: (link: Link) => Promise<T | undefined> | undefined,
): Promise<T[]> {
  const answers: T[] = [];
  for (const link of (await ctx.links?.()) ?? []) {
    const answer = await ask(link);
    if (answer !== undefined) answers.push(answer);
  }
  return answers;
}

/** Runs work that follows a change already made. Its failure cannot undo that, so it is a warning. */
export async function followUp(
  work: () => Promise<Addition | undefined> | undefined,
): Promise<Addition | undefined> {
  try {
    return await work();
  } catch (error) {
    return { warnings: [errorMessage(error)] };
  }
}

/** Tells every link about a change. */
export function tellLinks(
  ctx: LinkedContext,
  tell: (link: Link) => Promise<Addition | undefined> | undefined,
): Promise<Addition[]> {
  return askLinks(ctx, (link) => followUp(() => tell(link)));
}

/** A report with what links and follow-up work had to add. */
export function withAdditions<Data extends object>(
  report: Report<Data>,
  additions: readonly (Addition | undefined)[],
): Report<Data> {
  const parts = [report, ...additions];
  const data = Object.assign({}, report.data, ...additions.map((each) => each?.data));
  return {
    ...report,
    data,
    warnings: [...new Set(parts.flatMap((each) => each?.warnings ?? []))],
    nextActions: distinctActions(parts.flatMap((each) => each?.nextActions ?? [])),
  };
}
