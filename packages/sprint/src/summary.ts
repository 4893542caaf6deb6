import type { SavedWorktree } from "@peaks/git";
import { needsRecovery } from "@peaks/git";
import type { Context, Report } from "@peaks/runtime-fs";
import { attempt, exists, PeaksError } from "@peaks/runtime-fs";
import { count } from "@peaks/text";
import type { Coherence } from "./checkpoints.js";
import { chooseCheckpoint } from "./checkpoints.js";
import { paths, readSprint } from "./files.js";
import type { SprintResume } from "./resume.js";
import { resumeSprint } from "./resume.js";
import { withoutPause } from "./text.js";
import { savedWorktrees } from "./worktrees.js";

export interface SprintSummary {
  /** `null` if a file is damaged. */
  coherence: Coherence | null;
  sprint?: string;
  checkpoint?: string | null;
  /** The slash command that the sprint proposes. */
  next?: string;
  text: string;
  /** Gives the whole briefing. */
  command: string;
}

function summaryLine(data: SprintResume): string {
  if (!data.briefing) return withoutPause(data);
  const { sprint, age, task } = data.briefing;
  const gone = data.worktrees.filter(needsRecovery).length;
  const paused = ["Sprint", sprint, "paused", age, task && `on ${task.id}`].filter(Boolean);
  return `${paused.join(" ")}${gone > 0 ? `, ${count(gone, "worktree")} gone` : ""}`;
}

/** The sprint in a line, or `undefined` if there is none. A damaged file is a warning. */
export function sprintSummary(ctx: Context): Report<SprintSummary> | undefined {
  if (!exists(ctx.root, paths.status)) return undefined;
  const command = "peaks sprint resume";
  const report = attempt(() => resumeSprint(ctx));
  if (report instanceof PeaksError) {
    const text = "The sprint cannot be read";
    return { data: { coherence: null, text, command }, warnings: [report.message] };
  }
  const { coherence, status, checkpoint, next } = report.data;
  const text = summaryLine(report.data);
  return {
    data: { coherence, sprint: status.sprint, checkpoint, next: next.command, text, command },
    warnings: report.warnings,
  };
}

/** The worktrees of a checkpoint: the one given, else the pause's, else the newest. */
export function sprintWorktrees(ctx: Context, file?: string): SavedWorktree[] {
  const sprint = readSprint(ctx.root);
  const { checkpoint } = chooseCheckpoint(ctx.root, sprint.status, file);
  return checkpoint ? savedWorktrees(ctx, sprint, checkpoint) : [];
}
