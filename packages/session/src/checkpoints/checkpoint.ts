import { SavedWorktree } from "@peaks/git";
import { listFiles, orWarn, readJson } from "@peaks/runtime-fs";
import * as v from "valibot";
import type { Session } from "../sessions.js";

const text = v.nullish(v.string(), "");
const list = v.nullish(v.array(v.string()), () => []);

const Stored = v.object({
  sessionId: text,
  lastActivity: text,
  currentPlan: text,
  openQuestions: list,
  recentDecisions: list,
  recentArtifactPaths: list,
  gitStatus: text,
  skillsActive: list,
  todoState: list,
  reason: text,
  createdAt: v.string(),
  note: text,
  requestId: v.nullish(v.string(), null),
  step: v.nullish(v.string(), null),
  branch: v.nullish(v.string(), null),
  head: v.nullish(v.string(), null),
  worktrees: v.optional(v.array(SavedWorktree), () => []),
});

export type Checkpoint = v.InferOutput<typeof Stored> & { path: string };

export function checkpointFolder({ dir }: Session): string {
  return `${dir}/checkpoints`;
}

/** The paths of a session's checkpoints, newest first. */
export function checkpointPaths(root: string, session: Session): string[] {
  const folder = checkpointFolder(session);
  const names = listFiles(root, folder).filter((name) => /^\d.*\.json$/.test(name));
  return names.reverse().map((name) => `${folder}/${name}`);
}

export function readCheckpoint(root: string, path: string): Checkpoint | undefined {
  const stored = readJson(root, path, Stored);
  return stored && { ...stored, path };
}

/** A session's checkpoints, newest first, read one at a time. A damaged one is named and passed over. */
export function* checkpointsOf(
  root: string,
  session: Session,
  warnings: string[] = [],
): Generator<Checkpoint> {
  for (const path of checkpointPaths(root, session)) {
    const checkpoint = orWarn(warnings, () => readCheckpoint(root, path));
    if (checkpoint) yield checkpoint;
  }
}

/** The newest checkpoint that `wanted` accepts. */
export function newestCheckpoint(
  root: string,
  session: Session,
  warnings: string[],
  wanted: (checkpoint: Checkpoint) => boolean = () => true,
): Checkpoint | undefined {
  for (const checkpoint of checkpointsOf(root, session, warnings))
    if (wanted(checkpoint)) return checkpoint;
  return undefined;
}
