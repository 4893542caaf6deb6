import { count } from "@peaks/text";
import type { Task } from "./backlog.js";
import type { Sprint, Status } from "./files.js";

const STALL_HINT_AT = 2;
const DEFAULT_STALE_SESSIONS = 3;
const COUNTERS_STALE_AT = 5;

/** The stall counter after one more resume. */
export function sessionsWithoutProgress(status: Status, tasks: readonly Task[]): number {
  const before = new Map(Object.entries(status.task_status_snapshot));
  const unchanged =
    before.size > 0 &&
    before.size === new Set(tasks.map(({ id }) => id)).size &&
    tasks.every((task) => before.has(task.id) && before.get(task.id) === task.status);
  return unchanged ? (status.sessions_without_progress ?? 0) + 1 : 0;
}

export function stallNotes(sessions: number, config: Sprint["config"]): string[] {
  const stale = sessions >= (config.lifecycle.stale_sprint_sessions || DEFAULT_STALE_SESSIONS);
  if (stale)
    return [`Stalled: no progress in ${count(sessions, "session")}. /gse:go offers ways out.`];
  return sessions < STALL_HINT_AT
    ? []
    : [`No progress in ${sessions} sessions: the sprint may stall.`];
}

/** A note, if the integrity counters have been left behind. GSE-One compares the times as text. */
export function staleCounterNotes({ activity_history, counters_last_write }: Status): string[] {
  const since = activity_history.filter(
    ({ completed_at = "" }) => !counters_last_write || completed_at > counters_last_write,
  ).length;
  return since < COUNTERS_STALE_AT
    ? []
    : [`The integrity counters have not moved for ${since} activities.`];
}
