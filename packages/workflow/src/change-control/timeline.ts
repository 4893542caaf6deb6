import type { Request } from "@peaks/requests";
import { ensureLines, layout, updateText } from "@peaks/runtime-fs";
import { appendLines, oneLine } from "@peaks/text";

const HEADER = "# Project timeline\n\nOne line for each request that peaks closed.\n\n";

/** Adds a closed request to the project's timeline, once. */
export async function addToTimeline(
  root: string,
  { id, state: { type }, title }: Request,
  closed: { outcome: string; at: string },
): Promise<void> {
  const line = `- ${closed.at.slice(0, 10)} ${id} (${type}, ${closed.outcome}): ${oneLine(title)}`;
  // Two branches each add a line at the end, which git would take for a conflict.
  ensureLines(root, layout.attributes, ["/PROJECT.md merge=union"]);
  await updateText(root, layout.timeline, (text = HEADER) =>
    text.split(/\r?\n/).includes(line) ? undefined : appendLines(text, [line]),
  );
}
