import type { Roster } from "../jobs/job.js";
import { isCompleted } from "../jobs/job.js";
import type { RunStatus } from "../orchestrator/status.js";
import { statusOf } from "../orchestrator/status.js";
import type { Place } from "../place.js";
import { workCommand } from "../read.js";
import type { Wd } from "../readiness.js";
import type { Choice, WorkOption } from "./menu.js";
import { kit, menu, reopenFeature } from "./menu.js";

type State = "corrupt" | "paused" | "in-flight" | "finished" | "queued";

export interface Orchestration extends Partial<RunStatus> {
  state: State;
  options: WorkOption[];
}

function stateOf({ paused, inFlight, queued, blocked }: RunStatus): State {
  if (paused) return "paused";
  if (inFlight.length > 0) return "in-flight";
  return queued.length + blocked.length === 0 ? "finished" : "queued";
}

function choicesFor(group: string): Record<State, Choice[]> {
  const operation = (id: string, label: string): Choice => ({
    id,
    label,
    command: workCommand("orchestrator", id, group),
  });
  const resume = (label: string): Choice => ({
    id: "run",
    label,
    command: workCommand("run", group, "--resume"),
    kitCommand: `${kit("work-run", group)} --resume`,
  });
  const clear = operation("clear", "Clear the run's records");
  const keep = {
    id: "keep",
    label: "Keep them, and go on",
    command: workCommand("resume", group, "--route"),
  };
  const requeue = {
    id: "requeue",
    label: "Their sub-agents are gone: hand them all out again",
    command: workCommand("run", group, "--resume", "--requeue"),
  };
  return {
    corrupt: [clear, keep],
    paused: [
      resume("Unblock everything and run on"),
      operation("status", "Inspect what is blocked"),
    ],
    "in-flight": [
      operation("hung", "Look for hung WDs"),
      resume("Take in results and run on"),
      requeue,
    ],
    finished: [clear, keep],
    queued: [resume("Run what is queued"), clear],
  };
}

/** The state of a group's run, if it has one. */
export function judgeRun(
  place: Place,
  roster: Roster,
  stopped: readonly Wd[],
): Orchestration | undefined {
  const { run, damage } = roster;
  if (!run) return damage && { state: "corrupt", options: menu(choicesFor(place.slug).corrupt) };
  const status = statusOf(place, { ...roster, run });
  const state = stateOf(status);
  const retries = stopped
    .filter(({ id }) => !isCompleted(roster, id))
    .map((wd) => reopenFeature(place.slug, wd));
  return { state, ...status, options: menu([...choicesFor(place.slug)[state], ...retries]) };
}
