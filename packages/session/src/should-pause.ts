import type { Context, Report } from "@peaks/runtime-fs";
import { PeaksError } from "@peaks/runtime-fs";
import { currentMode } from "./current.js";
import type { Mode } from "./modes.js";
import { actingMode, isUnattended } from "./modes.js";
import { checkPresence } from "./presence.js";

const MODE_SELECT = "step-1-mode-select";
const alwaysAsk = ["step-0.5-openspec-opt-in", "step-0.7-resume-detection", MODE_SELECT];
const askWhenAttended = [
  "step-0.75-checkpoint-resume",
  "standards-preflight",
  "phase-2-prd-confirm",
  "phase-3-swarm-gate-b",
  "phase-6-qa-gate-d",
  "phase-10-txt-memory-extract",
];

export interface PauseAnswer {
  shouldPause: boolean;
  reason: string;
  gateKind: "hard-floor" | "mode-selection-itself" | "mode-driven";
  logLine: string;
}

function decide(step: string, mode: Mode, hardFloor?: string): Omit<PauseAnswer, "logLine"> {
  if (hardFloor !== undefined) {
    return {
      shouldPause: true,
      gateKind: "hard-floor",
      reason: `${hardFloor} needs the user in every mode`,
    };
  }
  if (alwaysAsk.includes(step)) {
    return {
      shouldPause: true,
      gateKind: "mode-selection-itself",
      reason: "only the user can choose this",
    };
  }
  const shouldPause = !isUnattended(mode);
  return {
    shouldPause,
    gateKind: "mode-driven",
    reason: `${mode} mode ${shouldPause ? "asks" : "goes on"} here`,
  };
}

/** Whether the agent must stop and ask the user at a step of the long-form runbook. */
export function shouldPause(
  ctx: Context,
  options: { step: string; mode?: string; hardFloor?: string; sessionId?: string },
): Report<PauseAnswer> {
  const { step, hardFloor, sessionId } = options;
  const steps = [...alwaysAsk, ...askWhenAttended];
  if (!steps.includes(step)) {
    throw new PeaksError(
      "INVALID_STEP",
      `"${step}" is not a step. The steps: ${steps.join(", ")}.`,
    );
  }
  const mode = actingMode(options.mode ?? currentMode(ctx, sessionId) ?? "assisted");
  const answer = decide(step, mode, hardFloor);
  const foreign =
    step === MODE_SELECT && checkPresence(ctx, sessionId).reason === "outer-session-mismatch";
  const reason = foreign ? "stale-presence: the recorded mode is another window's" : answer.reason;
  const logLine = `${answer.shouldPause ? "pause" : "proceed"} at ${step}: ${reason}`;
  return { data: { ...answer, reason, logLine } };
}
