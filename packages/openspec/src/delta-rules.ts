import { nameSome } from "@peaks/text";
import type { Delta, Named } from "./delta.js";
import { isEmpty } from "./delta.js";
import type { Finding } from "./issue.js";
import { error, warning } from "./issue.js";
import { source } from "./outline.js";
import type { Requirement } from "./requirement.js";
import { droppedScenarios, foldName } from "./requirement.js";

function checkRequirement({ name, line, statement, scenarios }: Requirement): Finding[] {
  const findings: Finding[] = [];
  if (!statement) findings.push(error(`"${name}" has no text under its header.`, line));
  else if (!/\b(?:SHALL|MUST)\b/.test(statement)) {
    findings.push(warning(`The text of "${name}" should say SHALL or MUST.`, line));
  }
  if (!scenarios.some(({ body }) => source(body))) {
    findings.push(error(`"${name}" needs a "#### Scenario:" with steps under it.`, line));
  }
  return findings;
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

/** The entries whose name an earlier one has. */
export function repeats<T extends Named>(entries: readonly T[]): T[] {
  const seen = new Set<string>();
  return entries.filter(({ name }) => seen.has(name) || !seen.add(name));
}

function checkNames(delta: Delta): Finding[] {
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
function checkKeptScenarios({ modified, renamed }: Delta, current: Requirement[]): Finding[] {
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
export function checkDelta(delta: Delta, current: Requirement[]): Finding[] {
  const emptiness = delta.hasSections
    ? 'Its delta sections hold no "### Requirement: <name>".'
    : 'It has no delta section, such as "## ADDED Requirements".';
  return [
    ...(isEmpty(delta) ? [error(emptiness)] : []),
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
