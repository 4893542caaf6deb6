export const hookEvents = [
  "session-start",
  "post-tool-use",
  "pre-compact",
  "stop",
  "session-end",
] as const;
export type HookEvent = (typeof hookEvents)[number];

export const hostIds = ["claude", "codex", "cursor", "gemini"] as const;
export type HostId = (typeof hostIds)[number];

/** How one coding agent differs from the others. Paths are under the project or the home folder. */
export interface Host {
  name: string;
  /** Any of these shows that the host is in use. */
  markers: string[];
  skills: string;
  settings: string;
  /** Keys that a settings file must have for the host to read it. */
  preamble?: Record<string, number>;
  /** The host's own name for each event. */
  events: Record<HookEvent, string>;
  /** One item of an event's list in the settings. */
  entry(command: string): object;
  /** Present if the host has a status line. `personal` is a project's other file that may set one. */
  statusLine?: { personal: string };
  /** What the user has to know after installing hooks. */
  advice?: string;
  /** The variable with the window's id. If a hook has it, the agent's shell commands have it too. */
  idVariable?: string;
  /** The event that can restore the context after a compaction, if the host has one. */
  afterCompaction?: HookEvent;
  /** The reply that adds text to the agent's context. */
  context(text: string, event: string): object;
  /** The reply that keeps the agent from stopping. */
  goOn(reason: string): object;
}

const TIMEOUT_SECONDS = 30;
export const SHARED_SKILLS = ".agents/skills";

const nested = (timeout: number) => (command: string) => ({
  hooks: [{ type: "command", command, timeout }],
});

const claudeStyle = {
  events: {
    "session-start": "SessionStart",
    "post-tool-use": "PostToolUse",
    "pre-compact": "PreCompact",
    stop: "Stop",
    "session-end": "SessionEnd",
  },
  entry: nested(TIMEOUT_SECONDS),
  afterCompaction: "session-start",
  context: (additionalContext, hookEventName) => ({
    hookSpecificOutput: { hookEventName, additionalContext },
  }),
  goOn: (reason) => ({ decision: "block", reason }),
} satisfies Partial<Host>;

export const hosts: Record<HostId, Host> = {
  claude: {
    ...claudeStyle,
    name: "Claude Code",
    markers: [".claude", "CLAUDE.md"],
    skills: ".claude/skills",
    settings: ".claude/settings.json",
    statusLine: { personal: ".claude/settings.local.json" },
    idVariable: "CLAUDE_CODE_SESSION_ID",
  },
  codex: {
    ...claudeStyle,
    name: "Codex",
    markers: [".codex"],
    skills: SHARED_SKILLS,
    settings: ".codex/hooks.json",
    advice: "Codex skips new hooks until you trust them in /hooks.",
  },
  cursor: {
    name: "Cursor",
    markers: [".cursor", ".cursorrules"],
    skills: SHARED_SKILLS,
    settings: ".cursor/hooks.json",
    preamble: { version: 1 },
    events: {
      "session-start": "sessionStart",
      "post-tool-use": "postToolUse",
      "pre-compact": "preCompact",
      stop: "stop",
      "session-end": "sessionEnd",
    },
    entry: (command) => ({ command, timeout: TIMEOUT_SECONDS }),
    context: (text) => ({ additional_context: text }),
    goOn: (reason) => ({ followup_message: reason }),
  },
  gemini: {
    name: "Gemini CLI",
    markers: [".gemini", "GEMINI.md"],
    skills: SHARED_SKILLS,
    settings: ".gemini/settings.json",
    events: {
      "session-start": "SessionStart",
      "post-tool-use": "AfterTool",
      "pre-compact": "PreCompress",
      stop: "AfterAgent",
      "session-end": "SessionEnd",
    },
    entry: nested(TIMEOUT_SECONDS * 1000),
    afterCompaction: "post-tool-use",
    context: claudeStyle.context,
    goOn: (reason) => ({ decision: "deny", reason }),
  },
};

/** The line that a host's settings run for an event. */
export function hookCommand(host: HostId, event: HookEvent): string {
  return `peaks hook ${event}${host === "claude" ? "" : ` --agent ${host}`}`;
}
