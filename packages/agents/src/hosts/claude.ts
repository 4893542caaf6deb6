import { type Hook, type Host, requestCommands, TIMEOUT_SECONDS, WHEN_TO_USE } from "./host.js";

/** The shapes of Claude Code's settings and replies, which other hosts have taken over. */
export const claudeStyle: Pick<Host, "entry" | "context" | "goOn"> = {
  entry: (command, { matcher, maxSeconds = TIMEOUT_SECONDS }) => ({
    matcher,
    hooks: [{ type: "command", command, timeout: maxSeconds }],
  }),
  context: (additionalContext, hookEventName) => ({
    hookSpecificOutput: { hookEventName, additionalContext },
  }),
  goOn: (reason) => ({ decision: "block", reason }),
};

export const claudeHooks: Hook[] = [
  { name: "SessionStart", event: "session-start" },
  { name: "PreToolUse", event: "pre-tool-use", matcher: "Bash" },
  { name: "PostToolUse", event: "post-tool-use" },
  { name: "PreCompact", event: "pre-compact" },
  { name: "Stop", event: "stop" },
];

export function decision(permissionDecision: string, more: object): object {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, ...more } };
}

const [SETTINGS, PERSONAL] = [".claude/settings.json", ".claude/settings.local.json"];

export const claude: Host = {
  ...claudeStyle,
  name: "Claude Code",
  markers: [".claude", "CLAUDE.md"],
  skills: ".claude/skills",
  settings: SETTINGS,
  hooks: [
    ...claudeHooks,
    { name: "PostToolUseFailure", event: "post-tool-use" },
    { name: "SessionEnd", event: "session-end" },
  ],
  statusLine: { personal: PERSONAL },
  additions: () => [{ is: "block", path: ".claude/rules/peaks.md", text: WHEN_TO_USE }],
  allowances: (global) => [
    {
      is: "items",
      // In a folder that was never trusted, the shared file's rules do not apply.
      path: global ? SETTINGS : PERSONAL,
      list: ["permissions", "allow"],
      items: [
        ...requestCommands.map((command) => `Bash(${command} *)`),
        "Edit(**/.peaks/_runtime/**/*.md)",
        ...["solo", "resume", "prd", "ui", "rd", "qa", "txt"].map((name) => `Skill(peaks-${name})`),
      ],
    },
  ],
  idVariable: "CLAUDE_CODE_SESSION_ID",
  afterCompaction: "session-start",
  ask: (question) => decision("ask", { permissionDecisionReason: question }),
};
