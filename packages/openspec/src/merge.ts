import { nameSome } from "@peaks/text";
import type { DeltaFile } from "./change.js";
import type { Delta, Requirement } from "./outline.js";
import { droppedScenarios, foldName, parseSpec, printSpec, specLines } from "./outline.js";
import { hasPurpose, layoutFaults, notesIn, specFaults } from "./spec.js";

export type Totals = Record<"added" | "modified" | "removed" | "renamed", number>;

export interface Merge {
  /** The main spec's text afterwards. Absent if there is to be no such file. */
  next: string | undefined;
  totals: Totals;
  /** Why the delta does not fit. With any of these, the spec stays as it is. */
  conflicts: string[];
  warnings: string[];
}

type Merging = Omit<Merge, "next"> & { requirements: Requirement[] };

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
function applyDelta(current: readonly Requirement[], delta: Delta): Merging {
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

const MIN_PURPOSE_LENGTH = 50;

/** The spec that a new capability starts from. */
function newSpec(changeId: string, { capability, delta }: DeltaFile) {
  const around = (purpose: string): string =>
    `# ${capability} Specification\n\n## Purpose\n${purpose}\n\n## Requirements\n`;
  const { purpose = "" } = delta;
  const text = around(purpose);
  if (!purpose.includes("<!--") && hasPurpose(text) && !layoutFaults(parseSpec(text)).length) {
    const brief = `Its Purpose is under ${MIN_PURPOSE_LENGTH} characters, which fails OpenSpec's strict check.`;
    return { text, warnings: purpose.length < MIN_PURPOSE_LENGTH ? [brief] : [] };
  }
  // OpenSpec recognises a placeholder by these exact words.
  const placeholder = `TBD - created by archiving change ${changeId}. Update Purpose after archive.`;
  const warning = 'With no plain "## Purpose", the new spec gets a placeholder.';
  return { text: around(placeholder), warnings: [warning] };
}

/** Gives `text` the line ending that most lines of `model` have. */
function endLinesLike(model: string, text: string): string {
  const windows = model.split("\r\n").length - 1;
  const all = model.split("\n").length - 1;
  return windows > 0 && windows * 2 >= all ? text.replaceAll("\n", "\r\n") : text;
}

/**
 * What a delta makes of its capability's main spec, which a new capability does not have. With
 * `mayRetire`, a spec that loses its last requirement is deleted.
 */
export function mergeDelta(
  changeId: string,
  file: DeltaFile,
  current: string | undefined,
  mayRetire: boolean,
): Merge {
  const { delta } = file;
  const unchanged = { next: current, totals: noTotals(), warnings: [] };
  const refuse = (...conflicts: string[]): Merge => ({ ...unchanged, conflicts });
  if (current === undefined && delta.modified.length + delta.renamed.length > 0) {
    return refuse("The capability has no spec yet, so nothing in it can be MODIFIED or RENAMED.");
  }
  const base = current === undefined ? newSpec(changeId, file) : { text: current, warnings: [] };
  const spec = parseSpec(base.text);
  const disorder = layoutFaults(spec);
  if (disorder.length > 0) return refuse(`In the main spec, ${disorder.join("; ")}.`);

  const { requirements, totals, conflicts, warnings } = applyDelta(spec.requirements, delta);
  if (conflicts.length > 0) return refuse(...conflicts);
  if (requirements.length === 0) {
    const [note] = notesIn(spec);
    if (!mayRetire || (current !== undefined && totals.removed === 0)) {
      return refuse(
        'The spec would have no requirement left. To delete it, set "retire_capabilities: true" in .openspec.yaml.',
      );
    }
    if (note) return refuse(`Deleting the spec would also delete "${note.slice(0, 80)}".`);
    return { next: undefined, totals, conflicts, warnings };
  }

  const text = printSpec({ ...spec, requirements });
  const faults = specFaults(text);
  if (faults.length > 0) return refuse(`In the merged spec, ${faults.join("; ")}.`);
  if (current !== undefined && delta.purpose && !printSpec(spec).includes(delta.purpose)) {
    warnings.push("Its Purpose is ignored, as the main spec has one.");
  }
  const next = Object.values(totals).some(Boolean) ? endLinesLike(base.text, text) : current;
  return { next, totals, conflicts, warnings: [...base.warnings, ...warnings] };
}
