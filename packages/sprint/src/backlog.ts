import * as v from "valibot";
import { isMap, isSeq } from "yaml";
import { editMapping, findEntry, parseTree, splice } from "./edit.js";
import type { Sprint } from "./files.js";
import { list, mapping, number, readYaml, text, word } from "./yaml.js";

const Item = mapping({
  id: text,
  title: text,
  // `null` says "unplanned", while a missing key says nothing.
  sprint: v.union([v.null(), number]),
  complexity: text,
  status: word,
  git: mapping({ branch: text, branch_status: word, worktree: text, worktree_status: word }),
});

const Backlog = v.pipe(
  v.unknown(),
  v.transform((value) => (Array.isArray(value) ? { items: value } : value)),
  mapping({ items: list(Item), tasks: list(Item) }),
);

export type Task = v.InferOutput<typeof Item> & { id: string };

export function readTasks(root: string, path: string): Task[] {
  const { items, tasks } = readYaml(root, path, Backlog);
  return [...items, ...tasks].flatMap((item) => (item.id ? { ...item, id: item.id } : []));
}

export function hasWorktree(task: Task | undefined): boolean {
  return task?.git.worktree_status === "active";
}

export function isFinished(status: string | undefined): boolean {
  return status === "reviewed" || status === "done" || status === "delivered";
}

/** The current sprint's tasks. One that names no sprint is in, unless the plan lists only others. */
export function sprintTasks({ status, plan, backlog, archive }: Sprint): Task[] {
  const current = status.current_sprint;
  const planned = new Set(plan.tasks.map(({ id }) => id));
  const live = backlog.filter(({ id, sprint }) => {
    if (sprint === null) return false;
    if (sprint !== undefined && current !== undefined) return sprint === current;
    return planned.size === 0 || planned.has(id);
  });
  const moved = archive.filter(({ sprint }) => sprint !== undefined && sprint === current);
  return [...moved.filter(({ id }) => !backlog.some((task) => task.id === id)), ...live];
}

/** The backlog's text with these tasks marked as committed at `time`. */
export function markCommitted(path: string, source: string, ids: string[], time: string): string {
  const { contents } = parseTree(path, source);
  const lists = isMap(contents)
    ? ["items", "tasks"].map((key) => findEntry(contents, key)?.value)
    : [contents];
  const edits = lists
    .flatMap((items) => (isSeq(items) ? items.items : []))
    .flatMap((item) =>
      isMap(item) && ids.includes(String(findEntry(item, "id")?.value))
        ? editMapping(source, item, { git: { uncommitted_changes: 0, last_commit: time } })
        : [],
    );
  return splice(path, source, edits);
}
