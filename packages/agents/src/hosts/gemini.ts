import { ASKING_WORDS, askByRule } from "./ask-by-rule.js";
import { claudeStyle } from "./claude.js";
import {
  type Addition,
  type Host,
  requestCommands,
  SHARED_SKILLS,
  TIMEOUT_SECONDS,
  WHEN_TO_USE,
} from "./host.js";

const SETTINGS = ".gemini/settings.json";
const policies = (global: boolean): string =>
  global ? ".gemini/policies" : ".gemini/peaks-policies";

/** `read_file` refuses what git ignores. This lets it see a request's documents and logs. */
export const unignoring: Addition = {
  is: "block",
  path: ".geminiignore",
  text: "!/.peaks/_runtime/\n!/.peaks/_runtime/*-session-*/\n!/.peaks/_runtime/*-session-*/**",
};

/** A project's policies count only if they are named, and naming any turns the user's own off. */
const naming: Addition = {
  is: "items",
  path: SETTINGS,
  list: ["policyPaths"],
  items: [`~/${policies(true)}`, policies(false)],
};

const asking = `[[rule]]
toolName = "run_shell_command"
commandPrefix = "${ASKING_WORDS.join(" ")}"
decision = "ask_user"
priority = 999
`;

// The simpler setting `tools.allowed` would forbid every other shell command.
const allowing = [
  `toolName = "run_shell_command"\ncommandPrefix = ${JSON.stringify(requestCommands)}`,
  `toolName = ["write_file", "replace"]\nargsPattern = '"file_path":"[^"]*\\.peaks/_runtime/[^".]+\\.md"'`,
  `toolName = "activate_skill"\nargsPattern = '"name":"peaks-'`,
]
  .map((match) => `[[rule]]\n${match}\ndecision = "allow"\npriority = 100\n`)
  .join("\n");

export const gemini: Host = {
  name: "Gemini CLI",
  markers: [".gemini", "GEMINI.md"],
  skills: SHARED_SKILLS,
  settings: SETTINGS,
  hooks: [
    { name: "SessionStart", event: "session-start" },
    { name: "BeforeAgent", event: "prompt" },
    { name: "BeforeTool", event: "pre-tool-use", matcher: "run_shell_command" },
    { name: "AfterTool", event: "post-tool-use" },
    { name: "PreCompress", event: "pre-compact", matcher: "manual" },
    { name: "AfterAgent", event: "stop" },
    { name: "SessionEnd", event: "session-end" },
  ],
  // Its timeouts are in milliseconds.
  entry: (command, hook) =>
    claudeStyle.entry(command, { ...hook, maxSeconds: TIMEOUT_SECONDS * 1000 }),
  additions: (global) => [
    { is: "block", path: global ? ".gemini/GEMINI.md" : "GEMINI.md", text: WHEN_TO_USE },
    { is: "file", path: `${policies(global)}/peaks-asks.toml`, text: asking },
    ...(global ? [] : [unignoring, naming]),
  ],
  allowances: (global) => [
    { is: "file", path: `${policies(global)}/peaks-allow.toml`, text: allowing },
  ],
  afterCompaction: "post-tool-use",
  announcesIdly: true,
  context: claudeStyle.context,
  goOn: (reason) => ({ decision: "deny", reason }),
  // A hook's own "ask" waits for ever when there is no screen.
  ask: askByRule({
    deny: (reason) => ({ decision: "deny", reason }),
    rewrite: (command) => ({
      hookSpecificOutput: { hookEventName: "BeforeTool", tool_input: { command } },
    }),
  }),
};
