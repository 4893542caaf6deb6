import type { Context, Report } from "@peaks/runtime-fs";
import { PeaksError } from "@peaks/runtime-fs";
import { oneLine } from "@peaks/text";
import { requireSession } from "../current.js";
import type { Checkpoint } from "./checkpoint.js";
import { newestCheckpoint } from "./checkpoint.js";
import { namedCheckpoint } from "./find.js";

function toMarkdown(checkpoint: Checkpoint): string {
  const { sessionId, createdAt, reason, requestId, step, branch } = checkpoint;
  const part = (title: string, items: string[]): string[] =>
    items.some(Boolean)
      ? ["", `## ${title}`, "", ...items.filter(Boolean).map((item) => `- ${oneLine(item)}`)]
      : [];
  return [
    `# Checkpoint ${createdAt}`,
    "",
    `- session: ${sessionId}`,
    `- reason: ${reason}`,
    ...(requestId ? [`- request: ${requestId}, at ${step}`] : []),
    ...(branch ? [`- branch: ${branch}`] : []),
    ...part("Note", [checkpoint.note]),
    ...part("Current plan", checkpoint.currentPlan.split("\n")),
    ...part("Open questions", checkpoint.openQuestions),
    ...part("Recent decisions", checkpoint.recentDecisions),
    ...part("Todo", checkpoint.todoState),
    ...part("Recent artifacts", checkpoint.recentArtifactPaths),
    ...part("Active skills", checkpoint.skillsActive),
    ...part("Git status", checkpoint.gitStatus.split("\n")),
  ].join("\n");
}

/** A checkpoint as Markdown: the one named, else the session's newest. */
export function showCheckpoint(
  ctx: Context,
  { from, sessionId }: { from?: string; sessionId?: string },
): Report<{ path: string; sessionId: string; markdown: string }> {
  const warnings: string[] = [];
  const checkpoint = from
    ? namedCheckpoint(ctx.root, from).checkpoint
    : newestCheckpoint(ctx.root, requireSession(ctx, sessionId), warnings);
  if (!checkpoint) {
    throw new PeaksError("CHECKPOINT_NOT_FOUND", "This session has no checkpoint.", {
      warnings,
      nextActions: ["peaks resume"],
    });
  }
  return {
    data: {
      path: checkpoint.path,
      sessionId: checkpoint.sessionId,
      markdown: toMarkdown(checkpoint),
    },
    warnings,
  };
}
