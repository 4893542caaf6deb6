import type { Context, Report } from "@peaks/runtime-fs";
import { oneLine, parseItem, parseLines } from "@peaks/text";
import type { Change } from "./change.js";
import { readChange } from "./change.js";
import { source } from "./outline.js";
import type { Proposal } from "./proposal.js";
import { parseProposal } from "./proposal.js";
import type { Scenario } from "./requirement.js";
import type { CommitBoundary } from "./tasks.js";
import { commitBoundaries } from "./tasks.js";

/** What development needs from a change. */
export interface RdInput extends Omit<Proposal, "acceptanceCriteria"> {
  changeId: string;
  /** The proposal's criteria or, if it has none, the deltas' scenarios. */
  acceptance: string[];
  commitBoundaries: CommitBoundary[];
}

export const NO_ACCEPTANCE =
  'The change has no acceptance items. List them under "## Acceptance Criteria" in proposal.md.';

/** A scenario on one line: `Expiry: WHEN a day passes THEN the session ends`. */
function criterion({ name, body }: Scenario): string[] {
  const steps = parseLines(source(body)).map((line) => parseItem(line)?.text ?? line.text);
  const text = oneLine(steps.join(" ").replace(/\*\*([A-Z]+:?)\*\*/g, "$1"));
  return text ? [`${name}: ${text}`] : [];
}

export function rdInput({ id, documents, deltas }: Change): RdInput {
  const { acceptanceCriteria, ...proposal } = parseProposal(documents.get("proposal.md") ?? "");
  const scenarios = deltas
    .flatMap(({ delta }) => [...delta.added, ...delta.modified])
    .flatMap((requirement) => requirement.scenarios);
  return {
    changeId: id,
    ...proposal,
    acceptance: acceptanceCriteria.length > 0 ? acceptanceCriteria : scenarios.flatMap(criterion),
    commitBoundaries: commitBoundaries(documents.get("tasks.md")),
  };
}

export function changeToRd({ root }: Context, id: string): Report<RdInput> {
  const data = rdInput(readChange(root, id));
  return { data, warnings: data.acceptance.length > 0 ? [] : [NO_ACCEPTANCE] };
}
