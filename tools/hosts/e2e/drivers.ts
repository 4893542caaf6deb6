import { join } from "node:path";
import type { Files } from "@peaks/testkit";
import { SUB_AGENT_TASK, type ToolCall } from "./model.js";

/** How to run one host without a screen, and how its tools are called. */
export interface Driver {
  agent: string;
  launch(url: string, prompt: string): { command: string[]; env: Record<string, string> };
  /** The files of its scratch HOME. */
  home?(root: string): Files;
  shell(command: string, seconds?: number): ToolCall;
  read(path: string): ToolCall;
  write(path: string, content: string): ToolCall;
  /** Absent where the host offers this model no to-do tool. */
  todos?(entry: string): ToolCall;
  subAgent: ToolCall;
  /** What lets it edit the project's own files with no prompt, and what lets it do anything. */
  flags: { edits: string[]; all: string[] };
}

const KEY = "made-up-key";
const installed = (path: string): string => join(import.meta.dirname, "../node_modules", path);
export const CODEX = installed("@openai/codex/bin/codex.js");
const platform = `${process.platform}-${process.arch}`;

const claude: Driver = {
  agent: "claude",
  flags: {
    edits: ["--permission-mode", "acceptEdits"],
    all: ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
  },
  launch: (url, prompt) => ({
    command: [
      installed(`@anthropic-ai/claude-code-${platform}/claude`),
      "-p",
      prompt,
      "--output-format",
      "stream-json",
      "--verbose",
      "--model",
      "claude-sonnet-4-5",
    ],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "1",
    },
  }),
  shell: (command, seconds) => ["Bash", { command, timeout: seconds && seconds * 1000 }],
  read: (file_path) => ["Read", { file_path }],
  write: (file_path, content) => ["Write", { file_path, content }],
  todos: (subject) => ["TaskCreate", { subject, description: subject }],
  subAgent: ["Agent", { description: "Errand", prompt: SUB_AGENT_TASK, run_in_background: false }],
};

const codex: Driver = {
  agent: "codex",
  flags: { edits: [], all: [] },
  launch: (url, prompt) => ({
    command: [
      process.execPath,
      CODEX,
      "exec",
      "--json",

      "-c",
      `model_providers.scripted.base_url="${url}/v1"`,
      prompt,
    ],
    env: { SCRIPTED_KEY: KEY },
  }),
  home: (root) => ({
    ".codex/config.toml": `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
[features]
multi_agent_v2 = true
[analytics]
enabled = false
[model_providers.scripted]
name = "Scripted"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
[sandbox_workspace_write]
exclude_slash_tmp = true
[projects.${JSON.stringify(root)}]
trust_level = "trusted"
`,
  }),
  shell: (cmd, seconds = 30) => [
    "exec_command",
    { cmd, yield_time_ms: seconds * 1000, login: false },
  ],
  read: (path) => codex.shell(`cat ${path}`),
  write: (path, content) => codex.shell(`cat > ${path} <<'END'\n${content}\nEND`),
  subAgent: [
    "collaboration.spawn_agent",
    { task_name: "errand", fork_turns: "none", message: SUB_AGENT_TASK },
  ],
};

const gemini: Driver = {
  agent: "gemini",
  flags: { edits: ["--approval-mode", "auto_edit"], all: ["--approval-mode", "yolo"] },
  launch: (url, prompt) => ({
    command: [
      process.execPath,
      installed(".bin/gemini"),
      "-p",
      prompt,
      "-m",
      "flash",
      "-o",
      "stream-json",
    ],
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: "true" },
  }),
  home: () => ({
    ".gemini/settings.json": JSON.stringify({
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      tools: { shell: { inactivityTimeout: 5 } },
      general: { enableAutoUpdate: false, maxAttempts: 1 },
    }),
  }),
  shell: (command) => ["run_shell_command", { command }],
  read: (file_path) => ["read_file", { file_path }],
  write: (file_path, content) => ["write_file", { file_path, content }],
  subAgent: ["invoke_agent", { agent_name: "generalist", prompt: SUB_AGENT_TASK }],
};

const opencode: Driver = {
  agent: "opencode",
  flags: { edits: [], all: [] },
  launch: (url, prompt) => ({
    command: [
      installed(`opencode-${platform}/bin/opencode`),
      "run",
      "--format",
      "json",
      "-m",
      "anthropic/claude-sonnet-4-5",
      prompt,
    ],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: KEY } } },
      }),
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      // With a plugin, it tries to fetch the plugins' types before it starts.
      npm_config_fetch_retries: "0",
    },
  }),
  shell: (command, seconds) => [
    "bash",
    { command, description: "Run", timeout: seconds && seconds * 1000 },
  ],
  read: (filePath) => ["read", { filePath }],
  write: (filePath, content) => ["write", { filePath, content }],
  todos: (content) => ["todowrite", { todos: [{ content, status: "pending", priority: "high" }] }],
  subAgent: ["task", { description: "Errand", prompt: SUB_AGENT_TASK, subagent_type: "general" }],
};

export const drivers = { claude, codex, gemini, opencode };
