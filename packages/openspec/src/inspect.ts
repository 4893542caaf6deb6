import { readText } from "@peaks/runtime-fs";
import type { Change } from "./change.js";
import { capabilityOf, METADATA } from "./change.js";
import { parseDelta } from "./delta.js";
import { checkDelta } from "./delta-rules.js";
import type { Issue } from "./issue.js";
import { error, inFile, isError } from "./issue.js";
import type { Merge } from "./merge.js";
import { mergeDelta } from "./merge.js";
import { DEFAULT_SCHEMA, specPath } from "./paths.js";
import type { Settings } from "./settings.js";
import { readSettings } from "./settings.js";
import { parseSpec } from "./spec.js";
import { checkCheckboxes, checkNumbering } from "./task-rules.js";

export interface SpecUpdate extends Merge {
  /** The main spec. */
  path: string;
  /** The delta's file. */
  from: string;
  current: string | undefined;
}

export interface Inspection {
  issues: Issue[];
  /** What each delta without an error would do to its main spec. */
  updates: SpecUpdate[];
}

function checkSpecsFolder({ folder, documents, deltas }: Change, settings: Settings): Issue[] {
  const files = [...documents].filter(([name]) => name.startsWith("specs/"));
  const misplaced = files
    .filter(([name]) => !capabilityOf(name))
    .filter(([name, text]) => name === "specs/spec.md" || parseDelta(text).hasSections)
    .map(([name]) => ({
      ...error("A delta is read only from specs/<capability>/spec.md. Move it there."),
      path: `${folder}/${name}`,
    }));
  const { fault, skipSpecs } = settings;
  const messages = [
    fault && `skip_specs has no effect, as ${METADATA} is invalid (${fault}).`,
    skipSpecs &&
      files.length > 0 &&
      "skip_specs is set, yet specs/ holds files. Remove one or the other.",
    !skipSpecs &&
      !fault &&
      deltas.length + misplaced.length === 0 &&
      `The change has no delta. Add specs/<capability>/spec.md, or set "schema: ${DEFAULT_SCHEMA}" and "skip_specs: true" in ${METADATA}.`,
  ];
  const errors = messages.flatMap((text) => (text ? error(text) : []));
  return [...misplaced, ...inFile(folder, errors)];
}

function checkTasks({ folder, documents }: Change, { schema }: Settings): Issue[] {
  const text = documents.get("tasks.md") ?? "";
  return inFile(`${folder}/tasks.md`, [
    ...(schema ? checkCheckboxes(text) : []),
    ...(schema === DEFAULT_SCHEMA ? checkNumbering(text) : []),
  ]);
}

/** Holds a change against OpenSpec's rules and tries its merge. Writes nothing. */
export function inspect(root: string, change: Change): Inspection {
  const settings = readSettings(root, change.documents.get(METADATA));
  const updates: SpecUpdate[] = [];
  const deltaIssues = change.deltas.flatMap(({ capability, path: from, delta }) => {
    const path = specPath(capability);
    const current = readText(root, path);
    const findings = checkDelta(delta, parseSpec(current ?? "").requirements);
    if (!findings.some(isError)) {
      const { mayRetire } = settings;
      const merge = mergeDelta({ changeId: change.id, capability, delta, current, mayRetire });
      updates.push({ ...merge, path, from, current });
    }
    return inFile(from, findings);
  });
  const issues = [...checkSpecsFolder(change, settings), ...deltaIssues];
  return { issues: [...issues, ...checkTasks(change, settings)], updates };
}

/** The merge conflicts. OpenSpec's `validate` lets them pass, and its `archive` refuses them. */
export function conflictsOf(updates: readonly SpecUpdate[]): Issue[] {
  return updates.flatMap(({ from, conflicts }) =>
    conflicts.map((message): Issue => ({ level: "INFO", path: from, message })),
  );
}
