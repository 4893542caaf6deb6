import type { StepId } from "@peaks/gates";
import type { EvidenceId } from "@peaks/gates/documents";

export interface Brief {
  instructions: string;
  /** The evidence that it writes, as far as the request's type has it. */
  writes: readonly EvidenceId[];
  /** A file under the session folder that it writes, and that no gate reads. */
  draft?: string;
  changesCode?: true;
}

const REVIEW_FORM =
  "List findings as `- [HIGH] src/a.ts:42 — what is wrong` (CRITICAL, HIGH, MED or LOW), and end with a line `verdict: pass`, `verdict: warn` or `verdict: block`.";

const briefs = {
  prd: {
    instructions:
      "Fill in the PRD: its goals, and acceptance criteria that QA can try one by one. Leave its Status section alone.",
    writes: [],
  },
  ui: {
    instructions:
      "Draft the design: layout, states (empty, loading, error) and the project's own components and tokens to use.",
    writes: [],
    draft: "ui/design-draft.md",
  },
  "rd-planning": {
    instructions:
      "Read the code involved and plan the change: the approach, why this one, and each file under `## Scope`. For a bug, give `## Root cause` and `## Fix approach`.",
    writes: ["plan", "bug-analysis"],
  },
  "qa-test-cases": {
    instructions:
      "Write a test case for every acceptance id in the PRD, with its input, action and expected result. Cover the failure cases too.",
    writes: ["test-cases"],
  },
  rd: {
    instructions:
      "Implement the plan in small steps: one failing test, then the least code that passes it. Change nothing that was not asked for.",
    writes: [],
    changesCode: true,
  },
  "code-review": {
    instructions: `Review the diff as a stranger would: is it correct, tested, and no more than was asked? ${REVIEW_FORM}`,
    writes: ["code-review"],
  },
  "security-review": {
    instructions: `Follow outside input through the diff: injection, access control, secrets and new dependencies. ${REVIEW_FORM}`,
    writes: ["security-review"],
  },
  "perf-baseline": {
    instructions: `Measure what the change costs on large input, or say why it cannot matter. ${REVIEW_FORM}`,
    writes: ["perf-baseline"],
  },
  qa: {
    instructions: `Try each acceptance item for real. In the test report write a line such as \`- A1: pass\` (or fail, blocked, unverified) for each, then \`verdict: pass\`, \`return-to-rd\` or \`blocked\`. Only what you saw work is a pass. In the findings files: ${REVIEW_FORM}`,
    writes: ["test-report", "security-findings", "performance-findings"],
  },
} satisfies Record<string, Brief>;

const byName = new Map<string, Brief>(Object.entries(briefs));

/** What a role stands for at a step where it has a narrower job. */
const atStep: Partial<Record<StepId, Record<string, Brief>>> = {
  plan: { rd: briefs["rd-planning"], qa: briefs["qa-test-cases"] },
  review: { rd: briefs["code-review"] },
};

/** What a sub-agent is told: by its node's id if peaks knows that, else by its role. */
export function briefFor({ id, role }: { id: string; role: string }, step?: StepId): Brief {
  const name = role.toLowerCase().replace(/^peaks-/, "");
  const narrower = new Map(Object.entries((step && atStep[step]) ?? {})).get(name);
  return (
    (id.includes("-") ? byName.get(id) : undefined) ??
    narrower ??
    byName.get(name) ?? { instructions: "Do the task below.", writes: [], changesCode: true }
  );
}
