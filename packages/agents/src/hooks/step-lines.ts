import type { StepData } from "@peaks/workflow";

/** A step as statements of fact, since hosts may take commands from a hook for prompt injection. */
export function stepLines({ requestId, step }: StepData): string[] {
  const cycle = step.repairCycle ? `, in repair cycle ${step.repairCycle}` : "";
  const files = step.write.filter(({ required }) => required).map(({ path }) => path);
  return [
    `peaks: the next step of ${requestId} is ${step.id}${cycle}, and its gate is: ${step.command}`,
    ...(files.length > 0 ? [`The step's documents are: ${files.join(", ")}`] : []),
    `The step in full is printed by: peaks next --rid ${requestId}`,
  ];
}
