import { describeReason, describeTests, type Reason } from "@peaks/gates";
import { present, titleOf, wrap } from "@peaks/text";
import type { PrintedProblem, Started, Step, StepData } from "@peaks/workflow";
import { itemLines, rewriteLines } from "./proof-text.js";
import { indent, problemLines } from "./text.js";

export function rerunLines(reasons: readonly Reason[] = []): string[] {
  return reasons.map((reason) => `re-run reason: ${JSON.stringify(reason)}`);
}

type Shown = StepData & Pick<Started, "memories" | "projectScan"> & { problems?: PrintedProblem[] };

function failureLines({ check, status, detail, log }: NonNullable<Step["failure"]>): string[] {
  const message = [`Last time, ${check}: ${status}.`, detail ?? []].flat().join("\n");
  return problemLines([{ message, path: log }]);
}

const NO_RESULTS = "peaks cannot read this runner's tests, so its items rest on your word.";

export function stepText(shown: Shown): string[] {
  const { requestId, step, checks = [], problems = [], memories = [], projectScan } = shown;
  const { id, outcome, repairCycle, reasons = [], notes = [] } = step;
  const detail = outcome ?? (repairCycle && `repair cycle ${repairCycle}`);
  const folded = (text: string): string[] => indent(wrap(text, 78, 20));
  const rewritten = (step.rewritten ?? []).flatMap((test) => [
    `rewritten: ${titleOf(test)}`,
    ...rewriteLines(test),
  ]);
  return present(
    ...(id === "implement" ? rerunLines(reasons) : []),
    ...checks.map(
      ({ name, tests }) =>
        `${name}: ${typeof tests === "string" ? `passed, by its ${tests}. ${NO_RESULTS}` : `${describeTests(tests)}, on this code`}`,
    ),
    `${requestId}: ${id}${detail ? ` (${detail})` : ""}`,
    ...folded(step.instruction),
    ...(id === "implement" ? [] : reasons.map((reason) => `  - ${describeReason(reason)}`)),
    ...(step.questions ?? []).flatMap((question) => folded(`Open question: ${question}`)),
    ...indent([...(step.acceptance ?? []).flatMap(itemLines), ...rewritten]),
    step.checking && "  A check is still running. The command waits for it.",
    ...(step.failure ? failureLines(step.failure) : []),
    step.diff && `  see   ${step.diff}`,
    ...notes.flatMap(folded),
    ...memories.flatMap(({ name, title }) => folded(`Remember: ${title} (${name})`)),
    ...present(projectScan, ...(step.read ?? [])).map((path) => `  read  ${path}`),
    ...step.write.map(({ path, required }) => `  ${required ? "write" : "maybe"} ${path}`),
    step.handoff && `  handoff ${step.handoff}`,
    ...(problems.length > 0 ? ["advance would object:", ...problemLines(problems)] : []),
    step.command && `next: ${step.command}`,
  );
}
