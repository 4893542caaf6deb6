// The words that people read for peaks' own names. The page shares them.
import type { StepId } from "@peaks/gates";

export const stepTitles: Record<StepId, string> = {
  prd: "PRD",
  plan: "Plan",
  implement: "Implement",
  review: "Review",
  qa: "QA",
  handoff: "Handoff",
  done: "Done",
};

export const checkpointReasons: Record<string, string> = {
  periodic: "Saved along the way",
  "artifact-written": "Saved after a step",
  "context-fill": "The agent's context filled up",
  "user-pause": "Paused",
  "user-close": "The agent's window closed",
};
