import type { PeaksError } from "@peaks/runtime-fs";
import type { Memo } from "@peaks/runtime-fs/cache";
import { isUnderWay as isUnderWayStatus, stages } from "@peaks/sync";
import type { Action } from "@peaks/text";
import { groupBy, sortBy } from "@peaks/text";
import { type Definition, type Dependency, dependencyKey } from "./format/definition.js";
import { parseWdId, stageOf, type WdStatus } from "./format/terms.js";
import { analyze, type Fault, type GraphNode } from "./graph.js";
import { type Place, workCommand, workError } from "./place.js";

/** An unmet dependency. */
export interface Blocker extends Dependency {
  reason: string;
  /** For a WD or a group that exists: why it does not meet the dependency yet. */
  cause?: "unfinished" | "blocked" | "cycle" | "duplicate";
  /** The file that has to be written or changed, where one would meet it. */
  file?: string;
  /** Whether the whole group waits for it. */
  external?: boolean;
}

export type Unmet = Pick<Blocker, "reason" | "cause" | "file"> | undefined;

/** A dependency with the state that it asks for, as one key. */
export const demandKey = (dep: Dependency): string => `${dependencyKey(dep)} ${dep.state}`;

/** Unmet dependencies by `demandKey`. */
export type Blockers = Map<string, Blocker>;

/** A WD with its computed status. */
export interface Wd extends Definition, GraphNode {
  status: WdStatus;
  depsCount: number;
  /** Empty unless it is BLOCKED. */
  blockers: Blocker[];
  /** The WDs that depend on it, or on something it produces. */
  unblocks: string[];
}

/** What `work.md` says. */
export interface Charter {
  goal: string;
  externalDeps: Dependency[];
  /** Why the file cannot be understood. What the group waits for is then unknown. */
  damage?: PeaksError;
}

/** A group as its files stand. */
export interface Group extends Place, Charter {
  wds: Wd[];
  faults: Fault[];
  externalBlockers: Blocker[];
  warnings: string[];
  /** The parsed frontmatter of its files, which is saved whenever `_readiness.json` is. */
  headers: Memo<unknown>;
}

/** Whether a WD's dependencies still decide its status. */
export function isWaiting({ stage }: Definition): boolean {
  return stage === "DRAFT" || stage === "SPECIFIED";
}

export function isUnderWay({ status }: Wd): boolean {
  return isUnderWayStatus(status);
}

export function having(wds: readonly Wd[], ...statuses: WdStatus[]): Wd[] {
  return wds.filter(({ status }) => statuses.includes(status));
}

function push<Value>(index: Map<string, Value[]>, key: string, value: Value): void {
  if (!index.get(key)?.push(value)) index.set(key, [value]);
}

function checkWd({ state = "COMPLETE" }: Dependency, targets: readonly Wd[]): Unmet {
  const target = targets[0];
  const stage = stageOf(state);
  if (!target) return { reason: "no such WD in this group" };
  if (targets.length > 1) return { cause: "duplicate", reason: "several files have this id" };
  if (!stage) return { reason: `${state} is not a status that can be required` };
  const { status } = target;
  const hasBegun = status !== "READY" && status !== "BLOCKED";
  if (hasBegun && stages.indexOf(status) >= stages.indexOf(stage)) return undefined;
  const cause = status === "BLOCKED" ? "blocked" : "unfinished";
  return { cause, reason: `is ${status}, needs ${stage}` };
}

/** Computes every WD's status, in dependency order so that one may need a later-numbered one. */
export function computeReadiness(
  definitions: readonly Definition[],
  files: Blockers,
  externalBlockers: Blocker[],
): Pick<Group, "wds" | "faults" | "externalBlockers"> {
  const dependents = new Map<string, string[]>();
  for (const { id, deps } of definitions) {
    for (const dep of deps) push(dependents, dependencyKey(dep), id);
  }
  const wds = definitions.map((definition): Wd => {
    const { id, stage, deps, produces } = definition;
    const unblocks = new Set(dependents.get(`wd:${id}`));
    for (const product of produces)
      for (const other of dependents.get(dependencyKey(product)) ?? []) unblocks.add(other);
    unblocks.delete(id);
    // With the spread last, V8 builds the object several times faster.
    return {
      needs: deps.filter(({ type }) => type === "wd").map(({ ref }) => ref),
      status: stage === "DRAFT" ? "READY" : stage,
      depsCount: isWaiting(definition) ? deps.length : 0,
      blockers: [],
      unblocks: [...unblocks],
      ...definition,
    };
  });
  const withId = groupBy(wds, ({ id }) => id);
  const { order, faults } = analyze(wds);
  const flaws = new Map<string, Blocker[]>();
  for (const { kind: cause, ids, message: reason } of faults) {
    if (cause === "unknown") continue;
    for (const id of ids) push(flaws, id, { type: "wd", ref: id, cause, reason });
  }
  // Members of a cycle have no order, so none of them may be seen as anything but BLOCKED.
  for (const wd of wds) if (isWaiting(wd) && flaws.has(wd.id)) wd.status = "BLOCKED";
  const unmet = (wd: Wd, dep: Dependency): Blocker | undefined => {
    const { type, ref, state } = dep;
    if (type === "wd") {
      const why = checkWd(dep, withId.get(ref) ?? []);
      return why && { type, ref, state, cause: why.cause, reason: why.reason };
    }
    // Specs, decisions and research feed the planning, which a SPECIFIED WD has behind it.
    const matters = wd.stage === "DRAFT" || type === "group";
    return matters ? files.get(demandKey(dep)) : undefined;
  };
  for (const wd of order.flatMap((id) => withId.get(id) ?? []).filter(isWaiting)) {
    wd.blockers = [
      ...(wd.damage ? [{ type: "file", ref: wd.path, reason: wd.damage.message }] : []),
      ...(flaws.get(wd.id) ?? []),
      ...wd.deps.map((dep) => unmet(wd, dep)).filter((blocker) => blocker !== undefined),
      ...externalBlockers,
    ];
    if (wd.blockers.length > 0) wd.status = "BLOCKED";
  }
  return { wds, faults, externalBlockers };
}

export function describeBlocker(blocker: Blocker): string {
  return `${blocker.external ? "external " : ""}${dependencyKey(blocker)} — ${blocker.reason}`;
}

export type WdCounts = Record<"total" | Lowercase<WdStatus>, number>;

export function summarize(wds: readonly Wd[]): WdCounts {
  return {
    total: wds.length,
    ready: having(wds, "READY").length,
    blocked: having(wds, "BLOCKED").length,
    specifying: having(wds, "SPECIFYING").length,
    specified: having(wds, "SPECIFIED").length,
    implementing: having(wds, "IMPLEMENTING").length,
    complete: having(wds, "COMPLETE").length,
  };
}

const MAX_WARNINGS = 3;

/** A group's first few warnings, for output that has to stay short. */
export function someWarnings({ slug, warnings }: Group): string[] {
  if (warnings.length <= MAX_WARNINGS) return warnings;
  const rest = `\`${workCommand("validate", slug)}\` lists ${warnings.length - 2} more.`;
  return [...warnings.slice(0, 2), rest];
}

/** The one sound WD with this id. */
export function requireWd({ slug, wds }: Group, typed: string): Wd {
  const id = parseWdId(typed);
  const [wd, twin] = wds.filter((each) => each.id === id);
  if (!wd) throw workError("WD_NOT_FOUND", `Group ${slug} has no ${id}.`, "status", slug);
  const clash = twin && `${wd.path} and ${twin.path} both have the id ${id}.`;
  if (clash) throw workError("INVALID_GROUP", clash, "validate", slug);
  if (wd.damage) throw wd.damage;
  return wd;
}

/** What a list of groups says about each. */
export interface GroupOverview {
  group: string;
  goal: string;
  summary: WdCounts;
  command: Action;
}

export function overviewOf({ slug, goal, wds }: Group): GroupOverview {
  return { group: slug, goal, summary: summarize(wds), command: workCommand("resume", slug) };
}

export function isFinished({ total, complete }: WdCounts): boolean {
  return total > 0 && complete === total;
}

/** `1R / 2B / 0S / 1I / 3C of 7`, where S is specifying. */
export function tally(counts: WdCounts): string {
  const { ready, blocked, specifying, implementing, complete, total } = counts;
  return `${ready}R / ${blocked}B / ${specifying}S / ${implementing}I / ${complete}C of ${total}`;
}

/** `1 ready, 2 blocked, …`, with every count. */
export function describeSummary(summary: WdCounts): string {
  return Object.entries(summary)
    .map(([name, amount]) => `${amount} ${name}`)
    .join(", ");
}

/** The overview of each group, the unfinished ones first. */
export function overviews(groups: readonly Group[]): GroupOverview[] {
  return sortBy(groups.map(overviewOf), ({ summary }) => isFinished(summary));
}
