import {
  type Context,
  exists,
  FORMAT_VERSION,
  layout,
  parseId,
  readJson,
  remove,
  repairable,
  writeJson,
} from "@peaks/runtime-fs";
import * as v from "valibot";
import { findSession, newSession, REPAIR, type Session } from "./sessions.js";

export const OLDER_BINDING: string = `${layout.home}/.session.json`;

const Binding = v.object({ sessionId: v.string() });

export function bindingPath(root: string): string {
  return !exists(root, layout.binding) && exists(root, OLDER_BINDING)
    ? OLDER_BINDING
    : layout.binding;
}

/** The session that the project is bound to. A damaged binding is an error, never "no session". */
export function boundSession(root: string): Session | undefined {
  const path = bindingPath(root);
  const id = repairable(REPAIR, () => {
    const binding = readJson(root, path, Binding);
    return binding && parseId(binding.sessionId, `session id in ${path}`);
  });
  return id === undefined ? undefined : (findSession(root, id) ?? newSession(id));
}

/** The caller holds the lock on `layout.binding`. */
export function bind(ctx: Context, session: Session): void {
  writeJson(ctx.root, layout.binding, {
    version: FORMAT_VERSION,
    sessionId: session.id,
    createdAt: ctx.now().toISOString(),
    projectRoot: ctx.root,
  });
}

export const OLDER_PRESENCE: string = `${layout.home}/.active-skill.json`;

const textOrNull = v.nullish(v.string(), null);
const Presence = v.object({
  skill: v.string(),
  mode: textOrNull,
  gate: textOrNull,
  sessionId: textOrNull,
  outerSessionId: textOrNull,
  setAt: textOrNull,
  lastHeartbeat: textOrNull,
});

export type Presence = v.InferOutput<typeof Presence>;

export function presencePath(root: string): string {
  return exists(root, layout.presence) ? layout.presence : OLDER_PRESENCE;
}

/** The presence that was set last, by whichever window. */
export function readPresenceFile(root: string): Presence | undefined {
  return repairable(REPAIR, () => readJson(root, presencePath(root), Presence));
}

/** The caller holds the lock on `layout.binding`. */
export function writePresenceFile(root: string, presence: Presence): void {
  writeJson(root, layout.presence, { version: FORMAT_VERSION, ...presence });
  if (exists(root, OLDER_PRESENCE)) remove(root, OLDER_PRESENCE);
}

/** The caller holds the lock on `layout.binding`. */
export function removePresenceFile(root: string): boolean {
  const found = [layout.presence, OLDER_PRESENCE].filter((path) => exists(root, path));
  for (const path of found) remove(root, path);
  return found.length > 0;
}
