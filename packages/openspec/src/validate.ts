import { type Context, type Report, readText } from "@peaks/runtime-fs";
import { count, cut } from "@peaks/text";
import {
  archivedFolder,
  type ChangeFiles,
  capabilityOf,
  changeIds,
  joined,
  readChange,
} from "./change.js";
import { type Merge, mergeDelta } from "./merge.js";
import { nestingFault } from "./nested.js";
import { parseDelta, parseSpec } from "./outline.js";
import { changeFolder, DEFAULT_SCHEMA, METADATA, specPath } from "./paths.js";
import { NO_ACCEPTANCE, rdInput } from "./read.js";
import type { Issue } from "./rules.js";
import { checkDelta, checkTasks, describeIssue, error, inFile, isError } from "./rules.js";
import { readSettings, type Settings } from "./settings.js";
import { openTasks } from "./tasks.js";

export interface SpecUpdate extends Merge {
  /** The main spec. */
  path: string;
  /** The delta's file. */
  from: string;
  current: string | undefined;
}

function checkSpecsFolder({ folder, documents, deltas }: ChangeFiles, settings: Settings): Issue[] {
  const files = [...documents].filter(([name]) => name.startsWith("specs/"));
  const advice = error("A delta is read only from specs/<capability>/spec.md. Move it there.");
  const issues = files
    .filter(([name]) => !capabilityOf(name))
    .filter(([name, text]) => name === "specs/spec.md" || parseDelta(text).hasSections)
    .map(([name]) => ({ ...advice, path: `${folder}/${name}` }));
  const refuse = (message: string): Issue[] => [...issues, { ...error(message), path: folder }];
  const { fault, skipSpecs } = settings;
  if (fault) return refuse(`skip_specs has no effect. ${fault}`);
  if (skipSpecs && files.length > 0) {
    return refuse("skip_specs is set, yet specs/ holds files. Remove one or the other.");
  }
  if (skipSpecs || deltas.length + issues.length > 0) return issues;
  return refuse(
    `The change has no delta. Add specs/<capability>/spec.md, or set "schema: ${DEFAULT_SCHEMA}" and "skip_specs: true" in ${METADATA}.`,
  );
}

/** Holds a change against OpenSpec's rules, and tries each delta that has no error. Writes nothing. */
export function inspect(
  root: string,
  change: ChangeFiles,
): { issues: Issue[]; updates: SpecUpdate[] } {
  const { id, folder, documents, deltas, tasks } = change;
  const nesting = documents.size === 0 && nestingFault(root, folder);
  if (nesting) return { issues: inFile(folder, [error(nesting)]), updates: [] };
  const settings = readSettings(root, documents.get(METADATA));
  const issues = checkSpecsFolder(change, settings);
  const updates: SpecUpdate[] = [];
  for (const file of deltas) {
    const [from, path] = [file.path, specPath(file.capability)];
    const current = readText(root, path);
    const remarks = checkDelta(file.delta, parseSpec(current ?? "").requirements);
    for (const remark of remarks) issues.push({ ...remark, path: from });
    if (remarks.some(isError)) continue;
    updates.push({ ...mergeDelta(id, file, current, settings.mayRetire), path, from, current });
  }
  for (const [name, text] of tasks)
    issues.push(...inFile(`${folder}/${name}`, checkTasks(text, settings.schema)));
  return { issues, updates };
}

/** The merge conflicts. OpenSpec's `validate` lets them pass, and its `archive` refuses them. */
export function conflictsOf(updates: readonly SpecUpdate[]): Issue[] {
  return updates.flatMap(({ from, conflicts }) =>
    conflicts.map((message): Issue => ({ level: "INFO", path: from, message })),
  );
}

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
  const open = openTasks(joined(change.tasks));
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
  const errors = inspect(root, change).issues.filter(isError);
  return [...errors, ...inFile(`${change.folder}/proposal.md`, acceptance)];
}
