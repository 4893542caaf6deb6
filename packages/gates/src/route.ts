import { evidenceFor } from "./documents/evidence-table.js";
import type { RequestType } from "./documents/vocabulary.js";
import { type StepId, stepsFor } from "./gates.js";

const owners: Partial<Record<StepId, string>> = {
  prd: "prd",
  plan: "rd",
  implement: "rd",
  review: "rd",
  qa: "qa",
  handoff: "txt",
};

export interface RouteStep {
  id: StepId;
  role: string;
  evidence: string[];
  /** In a team, the role that hands the work over for this step. */
  handoverFrom?: string;
}

/** The steps, roles and evidence that a type goes through. */
export function route(type: RequestType, mode: "solo" | "team" = "solo"): RouteStep[] {
  const ids: StepId[] = [...stepsFor(type), "handoff"];
  return ids.map((id, index) => {
    const [role = "", previous] = [owners[id], owners[ids[index - 1] ?? id]];
    const written = evidenceFor(type).filter(
      ({ step, types }) => step === id && types.includes(type),
    );
    return {
      id,
      role,
      evidence: id === "prd" || id === "handoff" ? [id] : written.map((spec) => spec.id),
      handoverFrom: mode === "team" && previous !== role ? previous : undefined,
    };
  });
}
