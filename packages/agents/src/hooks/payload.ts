import type { Context } from "@peaks/runtime-fs";
import { exists, findRoot, hasWorkflowFolder } from "@peaks/runtime-fs";
import * as v from "valibot";

/** Hosts change often, so a field of an unknown shape counts as absent. */
const lenient = <S extends v.GenericSchema>(schema: S) => v.fallback(v.optional(schema), undefined);
const text = lenient(v.string());

const Payload = v.object({
  session_id: text,
  conversation_id: text,
  cwd: text,
  workspace_roots: lenient(v.array(v.string())),
  workspace: lenient(v.object({ project_dir: text })),
  source: text,
  trigger: text,
  status: text,
  tool_use_id: text,
  tool_name: text,
  tool_input: lenient(v.object({ command: text, file_path: text })),
  stop_hook_active: lenient(v.boolean()),
  loop_count: lenient(v.number()),
  background_tasks: v.optional(v.unknown()),
});

/** What any of the hosts sends on stdin. */
export type Payload = v.InferOutput<typeof Payload>;

/** Throws unless the input is empty or a JSON object. */
export function parsePayload(input: string): Payload {
  return v.parse(Payload, JSON.parse(input.trim() || "{}"));
}

/** For a caller that can do without the payload. */
export function payloadOrNone(input: string): Payload {
  try {
    return parsePayload(input);
  } catch {
    return parsePayload("");
  }
}

/** The id that the host gives this window in its hooks. */
export function hookIdOf({ conversation_id, session_id }: Payload): string | undefined {
  return conversation_id?.trim() || session_id?.trim() || undefined;
}

/**
 * The project that the agent is working in, if peaks keeps anything there. Some hosts run hooks
 * from another folder, so the payload decides unless the caller has `pinned` the project.
 */
export function projectOf(ctx: Context, payload: Payload, pinned = false): Context | undefined {
  const { cwd, workspace_roots = [], workspace } = payload;
  const launched = workspace?.project_dir ?? ctx.env.CLAUDE_PROJECT_DIR;
  const named = (pinned ? [] : [cwd, ...workspace_roots, launched]).flatMap((folder) =>
    folder && exists(ctx.root, folder) ? folder : [],
  );
  const root = (named.length > 0 ? named.map(findRoot) : [ctx.root]).find(hasWorkflowFolder);
  return root === undefined ? undefined : { ...ctx, root };
}
