import { needsRecovery, verifyWorktrees, type WorktreeVerdict } from "@peaks/git";
import type { Context, Report } from "@peaks/runtime-fs";
import type { Option } from "@peaks/text";
import { action, count, present } from "@peaks/text";
import { brief, type NextAction, nextAction, propose, type SprintBriefing } from "./briefing.js";
import type { Coherence } from "./checkpoints.js";
import { checkpointFiles, chooseCheckpoint, coherenceOf, findCheckpoint } from "./checkpoints.js";
import { readSprint, type Sprint, type SprintStatus, sprintName } from "./files.js";
import { savedWorktrees } from "./worktrees.js";

const STALL_HINT_AT = 2;
const DEFAULT_STALE_SESSIONS = 3;
const COUNTERS_STALE_AT = 5;

export function stallNotes(sessions: number, config: Sprint["config"]): string[] {
  if (sessions >= (config.lifecycle.stale_sprint_sessions || DEFAULT_STALE_SESSIONS)) {
    return [`Stalled: no progress in ${count(sessions, "session")}. /gse:go offers ways out.`];
  }
  if (sessions < STALL_HINT_AT) return [];
  return [`No progress in ${sessions} sessions: the sprint may stall.`];
}

/** A note, if the integrity counters have been left behind. GSE-One compares the times as text. */
export function staleCounterNotes(status: SprintStatus): string[] {
  const { activity_history, counters_last_write } = status;
  const since = activity_history.filter(
    ({ completed_at = "" }) => !counters_last_write || completed_at > counters_last_write,
  ).length;
  if (since < COUNTERS_STALE_AT) return [];
  return [`The integrity counters have not moved for ${since} activities.`];
}

type Choice = Omit<Option, "recommended">;

const go = { id: "go", label: "Let GSE-One find the next step", command: action("/gse:go") };
const latest = {
  id: "latest",
  label: "Resume from the latest checkpoint",
  command: action("peaks sprint resume", "--latest"),
};
const repair = {
  id: "repair",
  label: "Clear the pause, then run /gse:go",
  command: action("peaks sprint repair"),
};
const discuss = { id: "discuss", label: "Discuss it first", command: null };

/** The first choice is the default. */
function offer(...choices: (Choice | false)[]): Option[] {
  return present<Choice>(...choices, discuss).map((choice, index) => ({
    ...choice,
    recommended: index === 0,
  }));
}

/** What to offer when there is no pause to resume from. */
function optionsWithoutPause(coherence: Coherence, checkpoints: number): Option[] {
  const useLatest = checkpoints > 0 && latest;
  return coherence === "inconsistent" ? offer(useLatest, repair) : offer(go, useLatest);
}

/** What to offer after a briefing. `chosen` is its checkpoint, if the user picked that one. */
function optionsToGoOn(next: NextAction, worktrees: WorktreeVerdict[], chosen?: string): Option[] {
  const from = chosen ? ["--checkpoint", chosen] : [];
  const bringBack = (id: string, verb: string, verdict: string): Choice | false => {
    const found = worktrees.filter((one) => one.verdict === verdict && one.recoverable);
    const path = found.length === 1 && found[0]?.path;
    const label = `${verb} ${count(found.length, `${verdict.toLowerCase()} worktree`)}`;
    const command = action("peaks worktree recover", path, ...from);
    return found.length > 0 && { id, label, command };
  };
  const command = action("peaks sprint resume", "--accept", ...from);
  if (!worktrees.some(needsRecovery)) {
    return offer({ id: "resume", label: `Resume, then run ${next.command}`, command });
  }
  const ways = [
    bringBack("recreate", "Recreate", "MISSING"),
    bringBack("recover", "Recover", "LOST"),
  ];
  return offer(...ways, { id: "skip", label: "Skip what is gone, and resume", command });
}

export interface ResumeOptions {
  /** A checkpoint's file name or path. */
  checkpoint?: string;
  /** Go on although the sprint is not coherently paused. */
  latest?: boolean;
}

/** What status.yaml says, and how many checkpoints there are. */
const statusFacts = (status: SprintStatus, checkpointCount: number) => ({
  sprint: sprintName(status.current_sprint),
  pauseCheckpoint: status.pause_checkpoint,
  lastActivity: status.last_activity,
  lastActivityAt: status.last_activity_timestamp,
  checkpointCount,
});

export interface SprintResume {
  coherence: Coherence;

  status: ReturnType<typeof statusFacts>;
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
  return { data, warnings, nextActions: command?.command.startsWith("peaks ") ? [command] : [] };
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
    status: statusFacts(status, checkpointCount),
    checkpoint: null,
    worktrees: [],
    briefing: null,
    next: propose("go"),
    options: optionsWithoutPause(coherence, checkpointCount),
    countersStale: counterNotes.length > 0,
  };
  const goOn = coherence === "coherent" || asked.latest || asked.checkpoint !== undefined;
  const { checkpoint, warnings = [] } = goOn
    ? chooseCheckpoint(ctx.root, status, asked.checkpoint)
    : {};
  if (!checkpoint) return report(stopped, counterNotes);

  const saved = savedWorktrees(ctx, sprint, checkpoint);
  const verdicts = verifyWorktrees(ctx, saved);
  const worktrees = verdicts.map((one, at) => ({ ...one, task: saved[at]?.task }));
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
