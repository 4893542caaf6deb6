import type { Context, Report } from "@peaks/runtime-fs";
import { attempt, exists, PeaksError, readText } from "@peaks/runtime-fs";
import { parseYaml } from "@peaks/runtime-fs/yaml";
import { count, cut } from "@peaks/text";
import * as v from "valibot";
import {
  archivedFolder,
  type ChangeFiles,
  capabilityOf,
  changeFolder,
  changeIds,
  DEFAULT_SCHEMA,
  METADATA,
  paths,
  readChange,
  specPath,
} from "./change.js";
import { type Merge, mergeDelta } from "./merge.js";
import { parseDelta, parseSpec } from "./outline.js";
import { NO_ACCEPTANCE, rdInput } from "./read.js";
import type { Issue } from "./rules.js";
import { checkDelta, checkTasks, describeIssue, error, inFile, isError } from "./rules.js";
import { openTasks } from "./tasks.js";

/** What a change's `.openspec.yaml` and the project's config say about it. */
export interface Settings {
  /** Absent if the schema cannot be told. */
  schema: string | undefined;
  skipSpecs: boolean;
  mayRetire: boolean;
  /** Why a `skip_specs` in the file cannot be honoured. */
  fault?: string;
}

const filled = v.pipe(v.string(), v.nonEmpty());

const Metadata = v.object({
  schema: filled,
  created: v.optional(v.pipe(v.string(), v.regex(/^\d{4}-\d\d-\d\d$/, "expected YYYY-MM-DD"))),
  goal: v.optional(filled),
  affected_areas: v.optional(v.array(filled)),
  skip_specs: v.optional(v.boolean()),
  retire_capabilities: v.optional(v.boolean()),
});

/** The checked content of a YAML file, or what is wrong with it. */
function readOrFault<T extends object>(schema: v.GenericSchema<T>, text: string): T | string {
  const read = attempt(() => parseYaml("the file", schema, text, { values: "standard" }));
  return read instanceof PeaksError ? read.message.replace(/^.*? is damaged: |\.$/g, "") : read;
}

function readSettings(root: string, metadata: string | undefined): Settings {
  const known = (schema: string): boolean =>
    schema === DEFAULT_SCHEMA || exists(root, `${paths.home}/schemas/${schema}/schema.yaml`);
  const none = { schema: undefined, skipSpecs: false, mayRetire: false };
  if (metadata === undefined) {
    const config = readOrFault(v.object({ schema: filled }), readText(root, paths.config) ?? "");
    const schema = typeof config === "string" ? DEFAULT_SCHEMA : config.schema;
    return known(schema) ? { ...none, schema } : none;
  }
  const parsed = readOrFault(Metadata, metadata);
  if (typeof parsed !== "string" && known(parsed.schema)) {
    const { schema, skip_specs = false, retire_capabilities = false } = parsed;
    return { schema, skipSpecs: skip_specs, mayRetire: retire_capabilities };
  }
  const fault = typeof parsed === "string" ? parsed : `the schema "${parsed.schema}" is unknown`;
  const asksToSkip = /^\uFEFF?[ \t]*["']?skip_specs["']?[ \t]*:(?![ \t]*false\b)/m.test(metadata);
  return asksToSkip ? { ...none, fault } : none;
}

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
  if (fault) return refuse(`skip_specs has no effect, as ${METADATA} is invalid (${fault}).`);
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
  const { id, folder, documents, deltas } = change;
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
  const remarks = checkTasks(documents.get("tasks.md") ?? "", settings.schema);
  return { issues: [...issues, ...inFile(`${folder}/tasks.md`, remarks)], updates };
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
  const open = openTasks(change.documents.get("tasks.md"));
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
