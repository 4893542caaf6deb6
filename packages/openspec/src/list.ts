import type { Context, Report } from "@peaks/runtime-fs";
import { attempt, PeaksError, readText } from "@peaks/runtime-fs";
import { cut } from "@peaks/text";
import { changeFolder, changeIds } from "./paths.js";
import type { Progress } from "./tasks.js";
import { taskProgress } from "./tasks.js";

export interface ChangeSummary extends Progress {
  id: string;
  status: "no-tasks" | "in-progress" | "complete" | "damaged";
}

export interface ChangeList {
  changes: ChangeSummary[];
  omitted: number;
}

/** The open changes with their task progress. It reads nothing but each `tasks.md`. */
export function listChanges(
  { root }: Context,
  { all }: { all?: boolean } = {},
): Report<ChangeList> {
  const { items, omitted } = cut(changeIds(root), all ? Infinity : 50);
  const warnings: string[] = [];
  const changes = items.map((id): ChangeSummary => {
    const text = attempt(() => readText(root, `${changeFolder(id)}/tasks.md`));
    if (text instanceof PeaksError) {
      warnings.push(text.message);
      return { id, status: "damaged", ...taskProgress() };
    }
    const progress = taskProgress(text);
    const status = progress.completedTasks < progress.totalTasks ? "in-progress" : "complete";
    return { id, status: progress.totalTasks === 0 ? "no-tasks" : status, ...progress };
  });
  return { data: { changes, omitted }, warnings };
}
