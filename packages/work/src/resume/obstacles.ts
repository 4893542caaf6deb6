import { resolve } from "node:path";
import { exists } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import { idsOf } from "../format/terms.js";
import type { Group } from "../group.js";
import { isCompleted, type Roster } from "../jobs/job.js";
import { type RunStatus, statusOf } from "../jobs/run.js";
import { workCommand } from "../place.js";
import { checkpointPath, type DecomposeRecord, definitionFiles } from "../read.js";
import { manifestIds } from "../resolve.js";
import type { Choice, WorkOption } from "./menu.js";
import { choice, draftDefinitions, kit, land, menu, reopenFeature } from "./menu.js";
import type { Situation } from "./rules.js";

const ORPHAN_AFTER_MS = 7 * 24 * 60 * 60 * 1000;

type CheckpointClass = "corrupt" | "orphan" | "in-flight";

export interface Decomposition {
  class: CheckpointClass;
  path: string;
  phase?: string;
  /** The later of its two times. */
  at?: string;
  wdCount: number;
  options: WorkOption[];
}

/** The WDs that the manifest lists and that have no file. */
function missingIds(group: Group): string[] {
  const present = new Set(idsOf(group.wds));
  return manifestIds(group).filter((id) => !present.has(id));
}

function classify(group: Group, record: DecomposeRecord, now: Date): CheckpointClass {
  const { phase_a_target_wds: targets = [], phase_a_complete_at: phaseA } = record;
  const isShort = definitionFiles(group).length < manifestIds(group).length;
  if (isShort || missingIds(group).length > 0) return "corrupt";
  const covered = group.wds.filter(({ id }) => targets.length === 0 || targets.includes(id));
  const isOld = now.getTime() - Date.parse(phaseA ?? "") > ORPHAN_AFTER_MS;
  return isOld || covered.some(({ stage }) => stage !== "DRAFT") ? "orphan" : "in-flight";
}

function checkpointChoices(group: Group, draft?: string): Record<CheckpointClass, Choice[]> {
  const { root, slug, dir } = group;
  const finish = draftDefinitions(slug, "Finish the decomposition");
  if (draft && exists(root, draft)) {
    finish.command = workCommand("decompose", slug, "--from", resolve(root, draft));
  }
  const command = workCommand("decompose", slug, "--discard");
  const discard = choice("discard", "Delete the checkpoint and go on", command);
  // Restoring the whole folder would also undo every status that is not committed yet.
  const missing = nameSome(missingIds(group).map((id) => `${dir}/${id}.md`));
  const restore = `Restore ${missing || "the missing WDs"} from git`;
  const redo = "Drop the checkpoint and the bad rows, then decompose again";
  return {
    corrupt: [
      choice("restore", restore, workCommand("status", slug)),
      choice("redo", redo, command, kit("work-decompose", slug)),
    ],
    orphan: [discard, { ...finish, label: "Treat it as in flight, and finish it" }],
    "in-flight": [finish, discard],
  };
}

/** What a decompose checkpoint means, and what can be done about it. */
export function judgeCheckpoint(group: Group, record: DecomposeRecord, now: Date): Decomposition {
  const { phase, phase_a_complete_at: phaseA, phase_b_complete_at: phaseB } = record;
  const path = checkpointPath(group);
  const found = classify(group, record, now);
  const times = [phaseA, phaseB].filter((time) => time !== undefined).filter(Date.parse);
  const [at] = times.sort((a, b) => Date.parse(b) - Date.parse(a));
  const options = menu(checkpointChoices(group, record.draft)[found]);
  return { class: found, path, phase, at, wdCount: group.wds.length, options };
}

type RunState = "corrupt" | "paused" | "in-flight" | "finished" | "queued";

export interface Orchestration extends Partial<RunStatus> {
  state: RunState;
  options: WorkOption[];
}

function stateOf({ paused, inFlight, queued, blocked }: RunStatus): RunState {
  if (paused) return "paused";
  if (inFlight.length > 0) return "in-flight";
  return queued.length + blocked.length === 0 ? "finished" : "queued";
}

function runChoices(group: string): Record<RunState, Choice[]> {
  const operation = (id: string, label: string): Choice =>
    choice(id, label, workCommand("orchestrator", id, group));
  const runOn = workCommand("run", group, "--resume");
  const resume = (label: string): Choice =>
    choice("run", label, runOn, `${kit("work-run", group)} --resume`);
  const clear = operation("clear", "Clear the run's records");
  const keep = choice("keep", "Keep them, and go on", workCommand("resume", group, "--route"));
  const again = "Their sub-agents are gone: hand them all out again";
  const inspect = operation("status", "Inspect what is blocked");
  return {
    corrupt: [clear, keep],
    paused: [resume("Unblock everything and run on"), inspect],
    "in-flight": [
      operation("hung", "Look for hung WDs"),
      resume("Take in results and run on"),
      choice("requeue", again, runOn.with("--requeue")),
    ],
    finished: [clear, keep],
    queued: [resume("Run what is queued"), clear],
  };
}

/** The state of a group's run, if it has one. */
export function judgeRun(
  roster: Roster,
  { wds, stopped, toLand }: Situation,
): Orchestration | undefined {
  const { place, run, damage } = roster;
  if (!run) return damage && { state: "corrupt", options: menu(runChoices(place.slug).corrupt) };
  const status = statusOf({ ...roster, run });
  const state = stateOf(status);
  const open = stopped.filter(({ id }) => !isCompleted(roster, id));
  const retries = open.map((wd) => reopenFeature(place.slug, wd));
  const lands = state !== "paused" && wds.some(toLand) ? [land(place.slug)] : [];
  const options = menu([...lands, ...runChoices(place.slug)[state], ...retries]);
  return { state, ...status, options };
}
