import { nameSome } from "@peaks/text";
import type { Delta } from "./delta.js";
import { specLines } from "./outline.js";
import type { Requirement } from "./requirement.js";
import { droppedScenarios, foldName } from "./requirement.js";

export type Totals = Record<"added" | "modified" | "removed" | "renamed", number>;

export interface Applied {
  requirements: Requirement[];
  totals: Totals;
  /** Why the delta does not fit. With any of these, `requirements` is not to be used. */
  conflicts: string[];
  warnings: string[];
}

export const noTotals = (): Totals => ({ added: 0, modified: 0, removed: 0, renamed: 0 });

/** Warns when removing or replacing a requirement also drops a heading that stands inside it. */
function lostHeading(old: Requirement, replacement = ""): string[] {
  const lines = specLines(old.source).slice(1);
  const heading = lines.find(({ text }) => /^ {0,3}#{1,3}\s/.test(text))?.text.trim();
  if (!heading || replacement.includes(heading)) return [];
  return [`"${heading}" is inside the requirement "${old.name}" and goes with it.`];
}

/**
 * Applies RENAMED, REMOVED, MODIFIED and ADDED, in that order. An operation whose result is
 * already there is skipped, as specs may have been brought up to date before the archive.
 */
export function applyDelta(current: readonly Requirement[], delta: Delta): Applied {
  const totals = noTotals();
  const conflicts: string[] = [];
  const warnings: string[] = [];
  const slots: (Requirement | undefined)[] = [...current];
  const places = new Map(current.map(({ name }, place) => [name, place]));
  const folded = current.map(({ name }) => foldName(name));
  const get = (name: string): Requirement | undefined => slots[places.get(name) ?? -1];
  const put = (name: string, next: Requirement | undefined): void => {
    const place = places.get(name) ?? slots.length;
    places.delete(name);
    if (next) places.set(next.name, place);
    slots[place] = next;
    folded[place] = next ? foldName(next.name) : "";
  };
  /** Refuses a name that differs only in case or spacing from one in the spec, `except` aside. */
  const nearMiss = (name: string, except?: string): boolean => {
    const key = foldName(name);
    const twin = slots.find((slot, at) => folded[at] === key && slot?.name !== except);
    if (twin) conflicts.push(`"${name}" differs from "${twin.name}" only in case or spacing.`);
    return twin !== undefined;
  };

  for (const { from, to } of delta.renamed) {
    const old = get(from.name);
    if (!old && get(to.name)) nearMiss(from.name, to.name);
    else if (!old) conflicts.push(`RENAMED "${from.name}" is not in the spec.`);
    else if (get(to.name)) conflicts.push(`The new name "${to.name}" is already in the spec.`);
    else if (!nearMiss(to.name, from.name)) {
      const source = old.source.replace(/.*/, () => `### Requirement: ${to.name}`);
      put(from.name, { ...old, name: to.name, source });
      totals.renamed++;
    }
  }
  for (const { name } of delta.removed) {
    const old = get(name);
    if (old) {
      warnings.push(...lostHeading(old));
      put(name, undefined);
      totals.removed++;
    } else if (!nearMiss(name)) warnings.push(`REMOVED "${name}" is not in the spec.`);
  }
  for (const next of delta.modified) {
    const old = get(next.name);
    const dropped = old ? droppedScenarios(old, next) : [];
    if (!old) conflicts.push(`MODIFIED "${next.name}" is not in the spec.`);
    else if (dropped.length > 0) conflicts.push(`"${next.name}" would lose ${nameSome(dropped)}.`);
    else if (old.source !== next.source) {
      warnings.push(...lostHeading(old, next.source));
      put(next.name, next);
      totals.modified++;
    }
  }
  for (const next of delta.added) {
    const old = get(next.name);
    if (old && old.source !== next.source) {
      conflicts.push(`ADDED "${next.name}" is already in the spec, with other text.`);
    } else if (!old && !nearMiss(next.name)) {
      put(next.name, next);
      totals.added++;
    }
  }
  return { requirements: slots.filter((slot) => slot !== undefined), totals, conflicts, warnings };
}
