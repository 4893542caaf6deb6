import { plain } from "@peaks/text";

/** The statuses that a WD's file stores, in order. */
export const lifecycle = ["DRAFT", "SPECIFYING", "SPECIFIED", "IMPLEMENTING", "COMPLETE"] as const;
export type Stage = (typeof lifecycle)[number];

/** What readiness makes of a stored status. */
export type Status = Exclude<Stage, "DRAFT"> | "READY" | "BLOCKED";

/** The stage that a word names, in any letter case. */
export function stageOf(word: string): Stage | undefined {
  const name = plain(word).toUpperCase();
  return /^IN[_ -]PROGRESS$/.test(name)
    ? "IMPLEMENTING"
    : lifecycle.find((stage) => stage === name);
}

/** Whether a computed status is at or past a stage. READY and BLOCKED never are. */
export function hasReached(status: Status, stage: Stage): boolean {
  if (status === "READY" || status === "BLOCKED") return false;
  return lifecycle.indexOf(status) >= lifecycle.indexOf(stage);
}

/** A time as the format writes it: UTC, in whole seconds. */
export function timestamp(time: Date): string {
  return `${time.toISOString().slice(0, 19)}Z`;
}
