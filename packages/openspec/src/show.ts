import type { Context, Report } from "@peaks/runtime-fs";
import { commandLine } from "@peaks/text";
import { readChange } from "./change.js";
import type { Proposal } from "./proposal.js";
import { parseProposal } from "./proposal.js";
import type { Progress } from "./tasks.js";
import { taskProgress } from "./tasks.js";

export interface DeltaSummary {
  spec: string;
  operation: "ADDED" | "MODIFIED" | "REMOVED" | "RENAMED";
  requirement: string;
  /** The new name, for RENAMED. */
  to?: string;
}

export interface ChangeDetail extends Progress {
  id: string;
  path: string;
  proposal: Proposal | null;
  deltas: DeltaSummary[];
}

/** A change's proposal, the requirements that it touches, and its task progress. */
export function showChange({ root }: Context, id: string): Report<ChangeDetail> {
  const { folder, documents, deltas } = readChange(root, id);
  const proposal = documents.get("proposal.md");
  const summaries = deltas.flatMap(({ capability: spec, delta }) => {
    const entry = (operation: DeltaSummary["operation"], requirement: string): DeltaSummary => {
      return { spec, operation, requirement };
    };
    return [
      ...delta.added.map(({ name }) => entry("ADDED", name)),
      ...delta.modified.map(({ name }) => entry("MODIFIED", name)),
      ...delta.removed.map(({ name }) => entry("REMOVED", name)),
      ...delta.renamed.map(({ from, to }) => ({ ...entry("RENAMED", from.name), to: to.name })),
    ];
  });
  return {
    data: {
      id,
      path: folder,
      proposal: proposal === undefined ? null : parseProposal(proposal),
      deltas: summaries,
      ...taskProgress(documents.get("tasks.md")),
    },
    nextActions: [commandLine("peaks", "openspec", "validate", id)],
  };
}
