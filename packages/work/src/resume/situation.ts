import type { Feature } from "../features.js";
import type { Job } from "../jobs/job.js";
import type { Wd } from "../readiness.js";
import type { WorkOption } from "./menu.js";

/** Everything that routing goes by. */
export interface Situation {
  group: string;
  wds: readonly Wd[];
  /** The WDs that the orchestrator has not taken. */
  free: readonly Wd[];
  /** The jobs that failed or never reported. */
  stuck: readonly Job[];
  /** The WDs whose requests only the user can reopen. */
  stopped: readonly Wd[];
  feature(wd: Wd): Feature | undefined;
  /** When a WD's feature, or else its file, last changed. */
  lastActivity(wd: Wd): number;
  waitsForMerge(wd: Wd): boolean;
}

export interface StuckDispatch {
  id: string;
  dispatchedAt: string | null;
  reason: string;
  status: string;
  featurePresent: boolean;
  cycles: number;
}

export interface Route {
  /** `null` when all that is left is the orchestrator's. */
  rule: number | null;
  /** Why, in a sentence. */
  reason: string;
  options: WorkOption[];
  /** What else matched, and has no option. */
  others?: string[];
  markers?: StuckDispatch[];
}

export type Rule = (situation: Situation) => Omit<Route, "rule"> | undefined;
