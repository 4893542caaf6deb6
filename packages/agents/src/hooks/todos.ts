import { oneLine } from "@peaks/text";
import * as v from "valibot";
import type { Payload } from "./window.js";

const text = v.optional(v.string());

/** Hosts call an entry's text `content`, `description` or `step`. */
const List = v.array(v.object({ content: text, description: text, step: text, status: text }));
const Created = v.object({ task: v.object({ id: v.string(), subject: v.string() }) });

const isOver = (status = ""): boolean => /^(completed|cancelled|deleted)$/.test(status);

/**
 * What a call of the host's to-do tool makes of the entries that are still open. Most hosts send the
 * whole list. Claude Code's task tools send one entry at a time, which is then known by its number.
 */
export function todoChange({
  tool_name,
  tool_input,
  tool_response,
  agent_id,
}: Payload): ((open: string[]) => string[]) | undefined {
  const { todos, plan, taskId, status } = tool_input ?? {};
  if (agent_id) return undefined;
  if (tool_name === "TaskUpdate" && isOver(status))
    return (open) => open.filter((entry) => !entry.startsWith(`#${taskId} `));
  if (tool_name === "TaskCreate" && v.is(Created, tool_response))
    return (open) => [...open, `#${tool_response.task.id} ${oneLine(tool_response.task.subject)}`];
  const list = todos ?? plan;
  if (!v.is(List, list)) return undefined;
  return () =>
    list
      .filter((entry) => !isOver(entry.status))
      .map(({ content, description, step, status }) =>
        oneLine(
          `${content ?? description ?? step ?? ""}${status === "in_progress" ? " (begun)" : ""}`,
        ),
      );
}
