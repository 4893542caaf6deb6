import { nameSome, parseLines, splitFrontmatter } from "@peaks/text";
import type { Delta, Named, Requirement } from "./outline.js";
import { blocks, droppedScenarios, foldName, repeats, source, specLines } from "./outline.js";
import { DEFAULT_SCHEMA } from "./paths.js";
import { parseTask } from "./tasks.js";

/** An ERROR makes a change invalid, a WARNING does so under `strict`, and an INFO never does. */
export interface Remark {
  level: "ERROR" | "WARNING" | "INFO";
  message: string;
  line?: number;
}

export type Issue = Remark & { path: string };

export function error(message: string, line?: number): Remark {
  return { level: "ERROR", message, line };
}
const warning = (message: string, line?: number): Remark => ({ level: "WARNING", message, line });
export const isError = ({ level }: Remark): boolean => level === "ERROR";

export function inFile(path: string, remarks: readonly Remark[]): Issue[] {
  return remarks.map((each) => ({ ...each, path }));
}

export function describeIssue({ path, line, message }: Issue): string {
  return `${line ? `${path}:${line}` : path}: ${message}`;
}

function checkRequirement({ name, line, statement, scenarios }: Requirement): Remark[] {
  const remarks: Remark[] = [];
  if (!statement) remarks.push(error(`"${name}" has no text under its header.`, line));
  else if (!/\b(?:SHALL|MUST)\b/.test(statement)) {
    remarks.push(warning(`The text of "${name}" should say SHALL or MUST.`, line));
  }
  if (!scenarios.some(({ body }) => source(body))) {
    remarks.push(error(`"${name}" needs a "#### Scenario:" with steps under it.`, line));
  }
  return remarks;
}

type Role = "ADDED" | "MODIFIED" | "REMOVED" | "RENAMED FROM" | "RENAMED TO";

/** The roles that one name cannot have together, and how the names are compared. */
const exclusive: [Role, Role, key?: (name: string) => string][] = [
  ["ADDED", "MODIFIED"],
  ["ADDED", "REMOVED"],
  ["MODIFIED", "REMOVED"],
  ["RENAMED FROM", "MODIFIED"],
  ["RENAMED TO", "ADDED"],
  ["RENAMED FROM", "REMOVED", foldName],
];

function checkNames(delta: Delta): Remark[] {
  const roles: Record<Role, Named[]> = {
    ADDED: delta.added,
    MODIFIED: delta.modified,
    REMOVED: delta.removed,
    "RENAMED FROM": delta.renamed.map(({ from }) => from),
    "RENAMED TO": delta.renamed.map(({ to }) => to),
  };
  const twice = Object.entries(roles).flatMap(([role, entries]) =>
    repeats(entries).map(({ name, line }) => error(`"${name}" is ${role} twice.`, line)),
  );
  const clashes = exclusive.flatMap(([first, second, key = String]) => {
    const names = new Set(roles[first].map(({ name }) => key(name)));
    return roles[second]
      .filter(({ name }) => names.has(key(name)))
      .map(({ name, line }) => error(`"${name}" is both ${first} and ${second}.`, line));
  });
  return [...twice, ...clashes];
}

/** MODIFIED replaces a whole block, so a scenario that it leaves out would be lost. */
function checkKeptScenarios({ modified, renamed }: Delta, current: Requirement[]): Remark[] {
  const byName = new Map(current.map((requirement) => [requirement.name, requirement]));
  for (const { from, to } of renamed) {
    const requirement = byName.get(from.name);
    if (requirement && !byName.has(to.name)) byName.set(to.name, requirement);
  }
  return modified.flatMap((next) => {
    const before = byName.get(next.name);
    const dropped = before ? droppedScenarios(before, next) : [];
    if (dropped.length === 0) return [];
    const message = `MODIFIED "${next.name}" must restate every scenario; it lacks ${nameSome(dropped)}.`;
    return error(message, next.line);
  });
}

/** What is wrong with one delta, given the requirements that its capability has. */
export function checkDelta(delta: Delta, current: Requirement[]): Remark[] {
  const emptiness = delta.hasSections
    ? 'Its delta sections hold no "### Requirement: <name>".'
    : 'It has no delta section, such as "## ADDED Requirements".';
  const isEmpty = [delta.added, delta.modified, delta.removed, delta.renamed].flat().length === 0;
  return [
    ...(isEmpty ? [error(emptiness)] : []),
    ...[...delta.added, ...delta.modified].flatMap(checkRequirement),
    ...checkNames(delta),
    ...checkKeptScenarios(delta, current),
    ...delta.halfRenames.map(({ name, line }) =>
      error(`The rename of "${name}" needs a FROM: line and then a TO: line.`, line),
    ),
    ...delta.strays.map(({ name, line }) =>
      warning(`"${name}" is outside the delta sections, so it is ignored.`, line),
    ),
  ];
}

// OpenSpec's task rules look inside code fences too, so these read each line as typed.

/** A plain list in `tasks.md` looks like work, but counts as none. */
function checkCheckboxes(document: string): Remark[] {
  if (specLines(document).some(({ raw }) => parseTask(raw))) return [];
  const lines = parseLines(splitFrontmatter(document).body);
  if (!lines.some(({ text }) => /^ {0,3}(?:[-*+]|\d{1,9}[.)])\s+\S/.test(text))) return [];
  return [warning('No line is a checkbox. Write each task as "- [ ] 1.1 Text".')];
}

function checkNumbering(document: string): Remark[] {
  const lines = specLines(document).map((line) => ({ ...line, text: line.raw }));
  const tasks = blocks(lines, /^ {0,3}##(?:[ \t]|$)/).flatMap(({ head, body }) => {
    const group = /^ *##[ \t]+(\d+)\.(?:[ \t]|$)/.exec(head.text)?.[1];
    if (group === undefined) return [];
    return body.flatMap(({ text, number }) => {
      const name = /^\d+(?:\.\d+)+[a-z]*(?=\s|$)/i.exec(parseTask(text)?.text ?? "")?.[0];
      return name ? { name, line: number, group } : [];
    });
  });
  return [
    ...tasks
      .filter(({ name, group }) => Number.parseInt(name, 10) !== Number(group))
      .map(({ name, line, group }) => warning(`Task ${name} is under section ${group}.`, line)),
    ...repeats(tasks).map(({ name, line }) => warning(`Task number ${name} is used twice.`, line)),
  ];
}

/** What is wrong with `tasks.md`. Only OpenSpec's own schema numbers its tasks. */
export function checkTasks(document: string, schema: string | undefined): Remark[] {
  if (!schema) return [];
  const numbering = schema === DEFAULT_SCHEMA ? checkNumbering(document) : [];
  return [...checkCheckboxes(document), ...numbering];
}
