import { win32 } from "node:path";
import type { Context, Report } from "@peaks/runtime-fs";
import { attempt, listFiles, orWarn, PeaksError } from "@peaks/runtime-fs";
import { action, cut } from "@peaks/text";
import type * as v from "valibot";
import { paths, type SprintStatus, sprintName } from "./files.js";
import { activity, byId, flag, list, mapping, number, readYaml, text, word } from "./yaml.js";

const Content = mapping({
  timestamp: text,
  last_task: text,
  note: text,
  status_snapshot: mapping({
    current_phase: text,
    current_sprint: number,
    last_activity: activity,
    health_score: number,
  }),
  backlog_sprint_snapshot: mapping({ tasks: byId(mapping({ status: word }, "status")) }),
  git_state: mapping({
    current_branch: text,
    head: text,
    worktrees: list(
      mapping({ path: text, branch: text, task: text, last_commit: text, clean: flag }, "path"),
    ),
  }),
});

export type SprintCheckpoint = v.InferOutput<typeof Content> & { file: string };

export type Coherence = "coherent" | "inconsistent" | "not-paused";

const LIST_LIMIT = 20;

/** The checkpoints' file names, newest first. */
export function checkpointFiles(root: string): string[] {
  const files = listFiles(root, paths.checkpoints);
  const stems = files.flatMap((name) => /^(checkpoint-.*)\.yaml$/.exec(name)?.[1] ?? []);
  return stems.sort((a, b) => (a < b ? 1 : -1)).map((stem) => `${stem}.yaml`);
}

/** The file in the checkpoints folder that a name or a path means, if it is there. */
export function findCheckpoint(root: string, name: string | undefined): string | undefined {
  const file = win32.basename(name ?? "");
  return listFiles(root, paths.checkpoints).find((one) => one === file || one === `${file}.yaml`);
}

export function coherenceOf(root: string, status: SprintStatus): Coherence {
  if (!status.session_paused) return "not-paused";
  return findCheckpoint(root, status.pause_checkpoint) ? "coherent" : "inconsistent";
}

function readSprintCheckpoint(root: string, file: string): SprintCheckpoint {
  return { ...readYaml(root, `${paths.checkpoints}/${file}`, Content), file };
}

/**
 * The checkpoint asked for, else the one that the pause names, else the newest. Unless it was asked
 * for, a damaged one gives a warning and the one before it is used.
 */
export function chooseCheckpoint(
  root: string,
  status: SprintStatus,
  asked?: string,
): { checkpoint?: SprintCheckpoint; warnings: string[] } {
  if (asked !== undefined) {
    const file = findCheckpoint(root, asked);
    if (file) return { checkpoint: readSprintCheckpoint(root, file), warnings: [] };
    throw new PeaksError("CHECKPOINT_NOT_FOUND", `${paths.checkpoints} has no ${asked}.`, {
      nextActions: [action("peaks sprint resume", "--list")],
    });
  }
  const named = status.session_paused ? findCheckpoint(root, status.pause_checkpoint) : undefined;
  const files = checkpointFiles(root);
  const damaged: PeaksError[] = [];
  for (const file of named ? [named, ...files.slice(files.indexOf(named) + 1)] : files) {
    const checkpoint = attempt(() => readSprintCheckpoint(root, file));
    if (checkpoint instanceof PeaksError) damaged.push(checkpoint);
    else return { checkpoint, warnings: damaged.map((error) => error.message) };
  }
  if (damaged[0]) throw damaged[0];
  return { warnings: [] };
}

/** A name for a checkpoint made at `now`, in local time, that no file has yet. */
export function freeCheckpointName(root: string, now: Date): string {
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const stem = `checkpoint-${local.slice(0, 16).replace("T", "-").replace(":", "")}`;
  const taken = checkpointFiles(root);
  let name = `${stem}.yaml`;
  // `_` sorts after `.`, so that the greatest name is still the newest.
  for (let n = 2; taken.includes(name); n++) name = `${stem}_${String(n).padStart(2, "0")}.yaml`;
  return name;
}

type Listed = { file: string } & Partial<Record<"timestamp" | "sprint" | "phase" | "note", string>>;

export interface CheckpointList {
  checkpoints: Listed[];
  omitted: number;
}

/** The checkpoints, newest first. */
export function listSprintCheckpoints({ root }: Context, all = false): Report<CheckpointList> {
  const { items, omitted } = cut(checkpointFiles(root), all ? Infinity : LIST_LIMIT);
  const warnings: string[] = [];
  const checkpoints = items.map((file) => {
    const found = orWarn(warnings, () => readSprintCheckpoint(root, file));
    if (!found) return { file };
    const { current_sprint, current_phase: phase } = found.status_snapshot;
    const { timestamp, note } = found;
    return { file, timestamp, sprint: sprintName(current_sprint), phase, note };
  });
  const nextActions = omitted > 0 ? [action("peaks sprint resume", "--list", "--all")] : [];
  return { data: { checkpoints, omitted }, warnings, nextActions };
}
