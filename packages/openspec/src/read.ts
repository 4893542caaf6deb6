import { type Context, orWarn, type Report } from "@peaks/runtime-fs";
import type { Line } from "@peaks/text";
import { action, cut, listItems, parseHeading, parseLines, section } from "@peaks/text";
import {
  type ChangeFiles,
  changeIds,
  type DeltaFile,
  joined,
  readChange,
  readTasks,
} from "./change.js";
import { nestingFault } from "./nested.js";
import { criterion, type Named } from "./outline.js";
import { changeFolder } from "./paths.js";
import { refuseStore } from "./settings.js";
import { type CommitBoundary, commitBoundaries, type TaskProgress, taskProgress } from "./tasks.js";

export interface ChangeSummary extends TaskProgress {
  id: string;
  status: "no-tasks" | "in-progress" | "complete" | "damaged";
}

/** The open changes with their task progress. */
export function listChanges(
  { root }: Context,
  { all }: { all?: boolean } = {},
): Report<{ changes: ChangeSummary[]; omitted: number }> {
  const { items, omitted } = cut(changeIds(root), all ? Infinity : 50);
  const warnings: string[] = [];
  orWarn(warnings, () => refuseStore(root));
  const changes = items.map((id): ChangeSummary => {
    const folder = changeFolder(id);
    const nesting = orWarn(warnings, () => nestingFault(root, folder));
    if (nesting) warnings.push(`${folder}: ${nesting}`);
    const text = nesting ? undefined : orWarn(warnings, () => joined(readTasks(root, folder)));
    const progress = taskProgress(text);
    if (text === undefined) return { id, status: "damaged", ...progress };
    const status = progress.completedTasks < progress.totalTasks ? "in-progress" : "complete";
    return { id, status: progress.totalTasks === 0 ? "no-tasks" : status, ...progress };
  });
  return { data: { changes, omitted }, warnings };
}

function paragraphs(lines: readonly Line[]): string[] {
  const text = lines.map((line) => (parseHeading(line) ? "" : line.text.trim())).join("\n");
  return text.split(/\n{2,}/).flatMap((paragraph) => paragraph.trim().replaceAll("\n", " ") || []);
}

function parseProposal(document: string) {
  const lines = parseLines(document);
  /** A section's list items or, where it is prose, its paragraphs. */
  const entries = (...titles: string[]): string[] => {
    const body = section(lines, ...titles) ?? [];
    const items = listItems(body).map(({ text }) => text);
    return items.length > 0 ? items : paragraphs(body).filter((text) => /[^-*+[\]\s]/.test(text));
  };
  return {
    why: paragraphs(section(lines, "Why") ?? []).join("\n\n"),
    whatChanges: entries("What Changes"),
    acceptanceCriteria: entries("Acceptance Criteria", "Acceptance", "Success Criteria"),
    outOfScope: entries("Out of Scope", "Non-goals"),
    dependencies: entries("Dependencies"),
    risks: entries("Risks"),
  };
}

type Proposal = ReturnType<typeof parseProposal>;

type Operation = "ADDED" | "MODIFIED" | "REMOVED" | "RENAMED";

/** Each requirement that a delta touches. `to` is the new name of one that is RENAMED. */
function summarize({ capability: spec, delta }: DeltaFile) {
  const entry = (operation: Operation, from: Named, to?: Named) => ({
    spec,
    operation,
    requirement: from.name,
    to: to?.name,
  });
  return [
    ...delta.added.map((each) => entry("ADDED", each)),
    ...delta.modified.map((each) => entry("MODIFIED", each)),
    ...delta.removed.map((each) => entry("REMOVED", each)),
    ...delta.renamed.map(({ from, to }) => entry("RENAMED", from, to)),
  ];
}

export interface ChangeDetail extends TaskProgress {
  id: string;
  path: string;
  proposal: Proposal | null;
  deltas: ReturnType<typeof summarize>;
}

/** A change's proposal, the requirements that it touches, and its task progress. */
export function showChange({ root }: Context, id: string): Report<ChangeDetail> {
  const { folder: path, documents, deltas: files, tasks } = readChange(root, id);
  const text = documents.get("proposal.md");
  const proposal = text === undefined ? null : parseProposal(text);
  const deltas = files.flatMap(summarize);
  return {
    data: { id, path, proposal, deltas, ...taskProgress(joined(tasks)) },
    nextActions: [action("peaks openspec validate", id)],
  };
}

/** What development needs from a change. */
export interface RdInput extends Omit<Proposal, "acceptanceCriteria"> {
  changeId: string;
  /** The proposal's criteria or, if it has none, the deltas' scenarios. */
  acceptance: string[];
  commitBoundaries: CommitBoundary[];
}

export const NO_ACCEPTANCE =
  'The change has no acceptance items. List them under "## Acceptance Criteria" in proposal.md.';

export function rdInput({ id, documents, deltas, tasks }: ChangeFiles): RdInput {
  const { acceptanceCriteria, ...proposal } = parseProposal(documents.get("proposal.md") ?? "");
  const scenarios = deltas
    .flatMap(({ delta }) => [...delta.added, ...delta.modified])
    .flatMap((requirement) => requirement.scenarios);
  return {
    changeId: id,
    ...proposal,
    acceptance: acceptanceCriteria.length > 0 ? acceptanceCriteria : scenarios.flatMap(criterion),
    commitBoundaries: commitBoundaries(joined(tasks)),
  };
}

export function changeToRd({ root }: Context, id: string): Report<RdInput> {
  const data = rdInput(readChange(root, id));
  return { data, warnings: data.acceptance.length > 0 ? [] : [NO_ACCEPTANCE] };
}
