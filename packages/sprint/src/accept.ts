import { type Context, editText, type Report, updateText, withLock } from "@peaks/runtime-fs";
import { action } from "@peaks/text";
import { brief, type NextAction, nextAction, propose } from "./briefing.js";
import { type Coherence, chooseCheckpoint, coherenceOf } from "./checkpoints.js";
import { editYaml } from "./edit.js";
import type { SprintStatus, Task } from "./files.js";
import { paths, readSprint, readSprintStatus, requireSprint } from "./files.js";
import { staleCounterNotes, stallNotes } from "./resume.js";

/** The stall counter after one more resume. */
function sessionsWithoutProgress(status: SprintStatus, tasks: readonly Task[]): number {
  const before = new Map(Object.entries(status.task_status_snapshot));
  const unchanged =
    before.size > 0 &&
    before.size === new Set(tasks.map(({ id }) => id)).size &&
    tasks.every((task) => before.has(task.id) && before.get(task.id) === task.status);
  return unchanged ? (status.sessions_without_progress ?? 0) + 1 : 0;
}

const unpaused = { session_paused: false, pause_checkpoint: "" };

export interface Accepted {
  checkpoint: string | null;
  next: NextAction;
  sessionsWithoutProgress: number;
  countersStale: boolean;
}

/** The user's yes: clears the pause, and counts whether any task moved since the last resume. */
export async function acceptSprint(ctx: Context, asked?: string): Promise<Report<Accepted>> {
  const { root } = ctx;
  requireSprint(root);
  return withLock(root, paths.status, () => {
    const sprint = readSprint(root);
    const { status, backlog } = sprint;
    const { checkpoint, warnings } = chooseCheckpoint(root, status, asked);
    const sessions = sessionsWithoutProgress(status, backlog);
    const snapshot = Object.fromEntries([
      ...Object.keys(status.task_status_snapshot).map((id) => [id, undefined]),
      ...backlog.map((task) => [task.id, task.status ?? ""]),
    ]);
    const changes = { sessions_without_progress: sessions, task_status_snapshot: snapshot };
    editText(root, paths.status, (text = "") =>
      editYaml(paths.status, text, { ...unpaused, ...changes }),
    );
    const counterNotes = staleCounterNotes(status);
    return {
      data: {
        checkpoint: checkpoint?.file ?? null,
        next: checkpoint ? nextAction(sprint, brief(sprint, checkpoint, ctx.now())) : propose("go"),
        sessionsWithoutProgress: sessions,
        countersStale: counterNotes.length > 0,
      },
      warnings: [...warnings, ...stallNotes(sessions, sprint.config), ...counterNotes],
    };
  });
}

type Repaired = { repaired: boolean; coherence: Coherence; next?: NextAction };

/** Clears a pause whose checkpoint is gone. Any other state is left as it is. */
export async function repairSprint({ root }: Context): Promise<Report<Repaired>> {
  requireSprint(root);
  const coherenceNow = (): Coherence => coherenceOf(root, readSprintStatus(root));
  const repaired = await updateText(root, paths.status, (text = "") =>
    coherenceNow() === "inconsistent" ? editYaml(paths.status, text, unpaused) : undefined,
  );
  const coherence = coherenceNow();
  if (coherence !== "coherent") return { data: { repaired, coherence, next: propose("go") } };
  return { data: { repaired, coherence }, nextActions: [action("peaks sprint resume")] };
}
