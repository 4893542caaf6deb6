import type { Context, Report } from "@peaks/runtime-fs";
import { count, cut } from "@peaks/text";
import { readChange } from "./change.js";
import { conflictsOf, inspect } from "./inspect.js";
import type { Issue } from "./issue.js";
import { describeIssue, error, inFile, isError } from "./issue.js";
import { archivedFolder, changeFolder, changeIds } from "./paths.js";
import { taskProgress } from "./tasks.js";
import { NO_ACCEPTANCE, rdInput } from "./to-rd.js";

export interface Validation {
  changeId: string;
  valid: boolean;
  /** Errors first. */
  issues: Issue[];
  omitted: number;
}

export interface ValidateOptions {
  /** Warnings make the change invalid too. */
  strict?: boolean;
  all?: boolean;
}

/** Gives the verdict of `openspec validate`, and warns of what an archive would refuse. */
export function validateChange(
  { root }: Context,
  changeId: string,
  { strict, all }: ValidateOptions = {},
): Report<Validation> {
  const change = readChange(root, changeId);
  const { issues, updates } = inspect(root, change);
  const errors = issues.filter(isError);
  const fatal = strict ? issues : errors;
  const conflicts = conflictsOf(updates).map((issue) => ({
    ...issue,
    message: `Archive would refuse this: ${issue.message}`,
  }));
  const limit = all ? Infinity : 30;
  const shown = cut([...errors, ...issues.filter((issue) => !isError(issue)), ...conflicts], limit);
  const { completedTasks, totalTasks } = taskProgress(change.documents.get("tasks.md"));
  const open = totalTasks - completedTasks;
  const message = `${changeId} is not valid: ${count(fatal.length, "issue")} to fix.`;
  return {
    data: { changeId, valid: fatal.length === 0, issues: shown.items, omitted: shown.omitted },
    warnings: [
      ...conflicts.slice(0, limit).map(describeIssue),
      ...(open > 0 ? [`Archive would refuse ${count(open, "open task")}.`] : []),
    ],
    failure: fatal.length > 0 ? { code: "OPENSPEC_INVALID", message } : undefined,
  };
}

/** Why work cannot rest on a change: it is gone, invalid, or has nothing to be accepted by. */
export function readinessIssues({ root }: Context, id: string): Issue[] {
  if (!changeIds(root).includes(id)) {
    // An archived change is part of the specs, and no longer fits them as a delta.
    if (archivedFolder(root, id)) return [];
    return inFile(changeFolder(id), [error("The change is gone. Restore its folder.")]);
  }
  const change = readChange(root, id);
  const acceptance = rdInput(change).acceptance.length > 0 ? [] : [error(NO_ACCEPTANCE)];
  return [
    ...inspect(root, change).issues.filter(isError),
    ...inFile(`${change.folder}/proposal.md`, acceptance),
  ];
}
