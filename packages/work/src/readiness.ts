import type { Definition, Dependency } from "./format/definition.js";
import { dependencyKey } from "./format/definition.js";
import type { WdStatus } from "./format/terms.js";
import { hasReached, stageOf } from "./format/terms.js";
import type { Fault, GraphNode } from "./graph.js";
import { analyze } from "./graph.js";
import type { Blocker, Outside, Unmet } from "./outside.js";
import { demandKey } from "./outside.js";

/** A WD with its computed status. */
export interface Wd extends Definition, GraphNode {
  status: WdStatus;
  depsCount: number;
  /** Empty unless it is BLOCKED. */
  blockers: Blocker[];
  /** The WDs that depend on it, or on something it produces. */
  unblocks: string[];
}

/** Whether a WD's dependencies still decide its status. */
export function isWaiting({ stage }: Definition): boolean {
  return stage === "DRAFT" || stage === "SPECIFIED";
}

export function isUnderWay({ status }: Wd): boolean {
  return status === "SPECIFYING" || status === "IMPLEMENTING";
}

export function having(wds: readonly Wd[], ...statuses: WdStatus[]): Wd[] {
  return wds.filter(({ status }) => statuses.includes(status));
}

function push<Value>(index: Map<string, Value[]>, key: string, value: Value): void {
  if (!index.get(key)?.push(value)) index.set(key, [value]);
}

function checkWd({ state = "COMPLETE" }: Dependency, targets: readonly Wd[]): Unmet {
  const [target, stage] = [targets[0], stageOf(state)];
  if (!target) return { reason: "no such WD in this group" };
  if (targets.length > 1) return { cause: "duplicate", reason: "several files have this id" };
  if (!stage) return { reason: `${state} is not a status that can be required` };
  if (hasReached(target.status, stage)) return undefined;
  const cause = target.status === "BLOCKED" ? "blocked" : "unfinished";
  return { cause, reason: `is ${target.status}, needs ${stage}` };
}

/** Computes every WD's status, in dependency order so that one may need a later-numbered one. */
export function computeReadiness(
  definitions: readonly Definition[],
  outside: Outside,
): { wds: Wd[]; faults: Fault[] } {
  const dependents = new Map<string, string[]>();
  for (const { id, deps } of definitions) {
    for (const dep of deps) push(dependents, dependencyKey(dep), id);
  }
  const wds = definitions.map((definition): Wd => {
    const { id, stage, deps, produces } = definition;
    const offered = [`wd:${id}`, ...produces.map(dependencyKey)];
    const unblocks = new Set(offered.flatMap((key) => dependents.get(key) ?? []));
    unblocks.delete(id);
    return {
      ...definition,
      needs: deps.filter(({ type }) => type === "wd").map(({ ref }) => ref),
      status: stage === "DRAFT" ? "READY" : stage,
      depsCount: isWaiting(definition) ? deps.length : 0,
      blockers: [],
      unblocks: [...unblocks],
    };
  });
  const withId = new Map<string, Wd[]>();
  for (const wd of wds) push(withId, wd.id, wd);
  const { order, faults } = analyze(wds);
  const flaws = new Map<string, Blocker[]>();
  for (const { kind: cause, ids, message: reason } of faults) {
    if (cause === "unknown") continue;
    for (const id of ids) push(flaws, id, { type: "wd", ref: id, cause, reason });
  }
  // Members of a cycle have no order, so none of them may be seen as anything but BLOCKED.
  for (const wd of wds) if (isWaiting(wd) && flaws.has(wd.id)) wd.status = "BLOCKED";
  const unmet = (wd: Wd, dep: Dependency): Blocker | undefined => {
    if (dep.type === "wd") {
      const why = checkWd(dep, withId.get(dep.ref) ?? []);
      return why && { ...dep, ...why };
    }
    // Specs, decisions and research feed the planning, which a SPECIFIED WD has behind it.
    const matters = wd.stage === "DRAFT" || dep.type === "group";
    return matters ? outside.files.get(demandKey(dep)) : undefined;
  };
  for (const wd of order.flatMap((id) => withId.get(id) ?? []).filter(isWaiting)) {
    wd.blockers = [
      ...(wd.damage ? [{ type: "file", ref: wd.path, reason: wd.damage.message }] : []),
      ...(flaws.get(wd.id) ?? []),
      ...wd.deps.flatMap((dep) => unmet(wd, dep) ?? []),
      ...outside.groups,
    ];
    if (wd.blockers.length > 0) wd.status = "BLOCKED";
  }
  return { wds, faults };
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
