import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { cursor } from "./cursor.js";
import { gemini } from "./gemini.js";
import type { HookEvent, Host } from "./host.js";
import { opencode } from "./opencode.js";

export const hostIds = ["claude", "codex", "cursor", "gemini", "opencode"] as const;
export type HostId = (typeof hostIds)[number];

export const hosts: Record<HostId, Host> = { claude, codex, cursor, gemini, opencode };

/** The line that a host's settings run for an event. */
export function hookCommand(host: HostId, event: HookEvent): string {
  return `peaks hook ${event}${host === "claude" ? "" : ` --agent ${host}`}`;
}
