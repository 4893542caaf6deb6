import { exists, layout, readJson, remove, repairable } from "@peaks/runtime-fs";
import * as v from "valibot";
import { REPAIR } from "./sessions.js";

export const OLDER_PRESENCE: string = `${layout.home}/.active-skill.json`;

const text = v.nullish(v.string(), null);
const Presence = v.object({
  skill: v.string(),
  mode: text,
  gate: text,
  sessionId: text,
  outerSessionId: text,
  setAt: text,
  lastHeartbeat: text,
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
export function removePresenceFile(root: string): boolean {
  const found = [layout.presence, OLDER_PRESENCE].filter((path) => exists(root, path));
  for (const path of found) remove(root, path);
  return found.length > 0;
}
