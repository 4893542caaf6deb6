import type { WorktreeVerdict } from "@peaks/git";
import { verifyWorktrees } from "@peaks/git";
import type { Context, Report } from "@peaks/runtime-fs";
import type { Option } from "@peaks/text";
import type { SprintBriefing } from "./briefing.js";
import { brief } from "./briefing.js";
import type { Coherence } from "./checkpoints.js";
import { checkpointFiles, chooseCheckpoint, coherenceOf, findCheckpoint } from "./checkpoints.js";
import { staleCounterNotes, stallNotes } from "./counters.js";
import { readSprint, sprintName } from "./files.js";
import type { NextAction } from "./next.js";
import { nextAction, propose } from "./next.js";
import { optionsToGoOn, optionsWithoutPause } from "./options.js";
import { savedWorktrees } from "./worktrees.js";

export interface ResumeOptions {
  /** A checkpoint's file name or path. */
  checkpoint?: string;
  /** Go on although the sprint is not coherently paused. */
  latest?: boolean;
}

export interface SprintResume {
  coherence: Coherence;
  /** What status.yaml says, and how many checkpoints there are. */
  status: {
    sprint?: string;
    pauseCheckpoint?: string;
    lastActivity?: string;
    lastActivityAt?: string;
    checkpointCount: number;
  };
  /** The file name. Like `briefing`, it is `null` if there is none or the user must choose first. */
  checkpoint: string | null;
  worktrees: (WorktreeVerdict & { task?: string })[];
  briefing: SprintBriefing | null;
  next: NextAction;
  options: Option[];
  countersStale: boolean;
}

const mismatchNotes: Record<Coherence, string[]> = {
  coherent: [],
  inconsistent: ["The pause names no checkpoint that exists."],
  "not-paused": ["The sprint is not paused, so this checkpoint may be out of date."],
};

function report(data: SprintResume, warnings: string[]): Report<SprintResume> {
  const command = data.options[0]?.command;
  return { data, warnings, nextActions: command?.startsWith("peaks ") ? [command] : [] };
}

/** Says where the sprint stands and what to do next. It writes nothing. */
export function resumeSprint(ctx: Context, asked: ResumeOptions = {}): Report<SprintResume> {
  const sprint = readSprint(ctx.root);
  const { status } = sprint;
  const coherence = coherenceOf(ctx.root, status);
  const checkpointCount = checkpointFiles(ctx.root).length;
  const counterNotes = staleCounterNotes(status);
  const stopped: SprintResume = {
    coherence,
    status: {
      sprint: sprintName(status.current_sprint),
      pauseCheckpoint: status.pause_checkpoint,
      lastActivity: status.last_activity,
      lastActivityAt: status.last_activity_timestamp,
      checkpointCount,
    },
    checkpoint: null,
    worktrees: [],
    briefing: null,
    next: propose("go"),
    options: optionsWithoutPause(coherence, checkpointCount),
    countersStale: counterNotes.length > 0,
  };
  const goOn = coherence === "coherent" || asked.latest || asked.checkpoint !== undefined;
  if (!goOn) return report(stopped, counterNotes);
  const { checkpoint, warnings } = chooseCheckpoint(ctx.root, status, asked.checkpoint);
  if (!checkpoint) return report(stopped, counterNotes);

  const saved = savedWorktrees(ctx, sprint, checkpoint);
  const worktrees = verifyWorktrees(ctx, saved).map((one, at) => ({
    ...one,
    task: saved[at]?.task,
  }));
  const briefing = brief(sprint, checkpoint, ctx.now());
  const next = nextAction(sprint, briefing);
  const options = optionsToGoOn(next, worktrees, asked.checkpoint && checkpoint.file);
  const named = findCheckpoint(ctx.root, status.pause_checkpoint);
  const another = coherence === "coherent" && named !== checkpoint.file;
  return report({ ...stopped, checkpoint: checkpoint.file, worktrees, briefing, next, options }, [
    ...warnings,
    ...(another ? [`The pause names ${named}, not this one.`] : mismatchNotes[coherence]),
    ...stallNotes(status.sessions_without_progress ?? 0, sprint.config),
    ...counterNotes,
  ]);
}
