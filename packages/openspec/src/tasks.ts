import { headings, type Line, parseHeading, parseLines, plain } from "@peaks/text";

interface Task {
  text: string;
  done: boolean;
}

/** One section of `tasks.md`: the work of one commit. */
export interface CommitBoundary {
  /** The number in its heading, if all headings have different ones. Else its place, from 1. */
  section: number;
  heading: string;
  todos: string[];
  doneItems: string[];
}

export interface TaskProgress {
  completedTasks: number;
  totalTasks: number;
}

/** Matches `- [ ]`, `- [x]` and `- [~]`, but not the link `- [a](url)`. Only `x` means done. */
const CHECKBOX = /^\s*(?:[-*+]|\d{1,9}[.)])\s*\[(?:\s+\]|\s*(?:([^\]\s])\s*)?\](?![([]))/;

export function parseTask(text: string): Task | undefined {
  const box = CHECKBOX.exec(text);
  if (!box) return undefined;
  return { text: text.slice(box[0].length).trim(), done: box[1]?.toLowerCase() === "x" };
}

/** The tasks on these lines, each with its wrapped lines joined on. */
function tasksIn(lines: readonly Line[]): Task[] {
  const tasks: Task[] = [];
  let open: Task | undefined;
  for (const { text } of lines) {
    const task = parseTask(text);
    if (task) tasks.push(task);
    if (!task && open && /^\s+[^\s#*+-]/.test(text)) open.text += ` ${text.trim()}`;
    else open = task;
  }
  return tasks;
}

export function taskProgress(document = ""): TaskProgress {
  const tasks = tasksIn(parseLines(document));
  return { completedTasks: tasks.filter(({ done }) => done).length, totalTasks: tasks.length };
}

/** The sections of `tasks.md` that hold tasks. */
export function commitBoundaries(document = ""): CommitBoundary[] {
  const lines = parseLines(document);
  const levels = new Set(headings(lines).map(({ level }) => level));
  const level = [2, 3, 4].find((candidate) => levels.has(candidate)) ?? 1;
  const groups: { heading: string; lines: Line[] }[] = [{ heading: "Tasks", lines: [] }];
  for (const line of lines) {
    const heading = parseHeading(line);
    if (heading && heading.level <= level)
      groups.push({ heading: plain(heading.title), lines: [] });
    else groups.at(-1)?.lines.push(line);
  }
  const sections = groups
    .map(({ heading, lines }) => ({ heading, tasks: tasksIn(lines) }))
    .filter(({ tasks }) => tasks.length > 0);
  const numbers = sections.map(({ heading }) => Number(/^\d{1,9}(?=[.)、]?\s)/.exec(heading)?.[0]));
  const numbered = !numbers.includes(Number.NaN) && new Set(numbers).size === numbers.length;
  return sections.map(({ heading, tasks }, index) => ({
    section: (numbered ? numbers[index] : undefined) ?? index + 1,
    heading,
    todos: tasks.flatMap(({ text, done }) => (done ? [] : text)),
    doneItems: tasks.flatMap(({ text, done }) => (done ? text : [])),
  }));
}

export function openTasks(document = ""): number {
  return tasksIn(parseLines(document)).filter(({ done }) => !done).length;
}
