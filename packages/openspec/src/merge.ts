import type { Delta } from "./delta.js";
import type { Totals } from "./operations.js";
import { applyDelta, noTotals } from "./operations.js";
import { hasPurpose, layoutFaults, notesIn, parseSpec, printSpec, specFaults } from "./spec.js";

export interface MergeInput {
  changeId: string;
  capability: string;
  delta: Delta;
  /** The main spec's text. Absent for a new capability. */
  current: string | undefined;
  /** Whether a spec that loses its last requirement may be deleted. */
  mayRetire: boolean;
}

export interface Merge {
  /** The main spec's text afterwards. Absent if there is to be no such file. */
  next: string | undefined;
  totals: Totals;
  conflicts: string[];
  warnings: string[];
}

const MIN_PURPOSE_LENGTH = 50;

/** The spec that a new capability starts from. */
function newSpec({ changeId, capability, delta }: MergeInput): [text: string, warnings: string[]] {
  const around = (purpose: string): string =>
    `# ${capability} Specification\n\n## Purpose\n${purpose}\n\n## Requirements\n`;
  const { purpose = "" } = delta;
  const text = around(purpose);
  if (!purpose.includes("<!--") && hasPurpose(text) && !layoutFaults(parseSpec(text)).length) {
    const brief = `Its Purpose is under ${MIN_PURPOSE_LENGTH} characters, which fails OpenSpec's strict check.`;
    return [text, purpose.length < MIN_PURPOSE_LENGTH ? [brief] : []];
  }
  // OpenSpec recognises a placeholder by these exact words.
  const placeholder = `TBD - created by archiving change ${changeId}. Update Purpose after archive.`;
  return [around(placeholder), ['With no plain "## Purpose", the new spec gets a placeholder.']];
}

/** Gives `text` the line ending that most lines of `model` have. */
function endLinesLike(model: string, text: string): string {
  const windows = model.split("\r\n").length - 1;
  const all = model.split("\n").length - 1;
  return windows > 0 && windows * 2 >= all ? text.replaceAll("\n", "\r\n") : text;
}

/** What a delta makes of its capability's main spec. */
export function mergeDelta(input: MergeInput): Merge {
  const { current, delta, mayRetire } = input;
  const refuse = (...conflicts: string[]): Merge => {
    return { next: current, totals: noTotals(), conflicts, warnings: [] };
  };
  if (current === undefined && delta.modified.length + delta.renamed.length > 0) {
    return refuse("The capability has no spec yet, so nothing in it can be MODIFIED or RENAMED.");
  }
  const [base, baseWarnings] = current === undefined ? newSpec(input) : [current, []];
  const spec = parseSpec(base);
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
  const next = Object.values(totals).some(Boolean) ? endLinesLike(base, text) : current;
  return { next, totals, conflicts, warnings: [...baseWarnings, ...warnings] };
}
