import type { Context } from "@peaks/runtime-fs";
import { PeaksError } from "@peaks/runtime-fs";
import { commandLine } from "@peaks/text";
import type { PrintedProblem } from "@peaks/workflow";
import { next } from "@peaks/workflow";
import type { Card } from "./card.js";

export interface NextStep {
  instruction: string;
  command: string | null;
  /** What `advance` would object to, short of running the checks. */
  problems: PrintedProblem[];
}

/** What `peaks next` says of a card, with a command that runs from the board's own checkout. */
export async function nextStep(checkout: Context, card: Card): Promise<NextStep> {
  const { requestId: rid, sessionId, worktree } = card;
  const flags = worktree ? ["--project", worktree] : [];
  const aimed = (command?: string | null): string | null =>
    command ? `${command} ${commandLine(...flags)}`.trimEnd() : null;
  try {
    const { step, problems } = (await next(checkout, { rid, sessionId })).data;
    return { instruction: step.instruction, command: aimed(step.command), problems };
  } catch (error) {
    if (!(error instanceof PeaksError)) throw error;
    return { instruction: error.message, command: aimed(error.nextActions[0]), problems: [] };
  }
}
