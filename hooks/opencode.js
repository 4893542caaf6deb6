// OpenCode's plugin for peaks. It passes each event on to `peaks hook`, in Claude Code's format.
import { spawnSync } from "node:child_process";

/** The ids of an agent that started OpenCode, which would pass for this window's. */
const inherited = { CLAUDE_CODE_SESSION_ID: "", CODEX_SESSION_ID: "", CODEX_THREAD_ID: "" };

export const peaks = async ({ client, directory }) => {
  const [parents, briefed, lastPrompts] = [new Map(), new Set(), new Map()];

  /** A sub-agent's session belongs to its parent's window. */
  async function windowOf(id) {
    if (!parents.has(id))
      parents.set(id, (await client.session.get({ path: { id } })).data?.parentID);
    return parents.get(id) ? windowOf(parents.get(id)) : id;
  }

  /** It blocks, as OpenCode does not wait for every event's handler. A fault of peaks' stops nothing. */
  function hook(event, window, payload = {}) {
    const { stdout } = spawnSync("peaks", ["hook", event, "--agent", "opencode"], {
      input: JSON.stringify({ session_id: window, cwd: directory, ...payload }),
      env: { ...process.env, ...inherited, OPENCODE_SESSION_ID: window },
      encoding: "utf8",
      timeout: 30_000,
      shell: process.platform === "win32",
    });
    const reply = stdout?.startsWith("{") ? JSON.parse(stdout) : {};
    return reply.hookSpecificOutput ?? reply;
  }

  return {
    async config(config) {
      const rules = (given) => (typeof given === "string" ? { "*": given } : given);
      config.permission = rules(config.permission) ?? {};
      config.permission.bash = { ...rules(config.permission.bash), "echo peaks-asks: *": "ask" };
    },
    async "shell.env"({ sessionID }, { env }) {
      if (sessionID)
        Object.assign(env, inherited, { OPENCODE_SESSION_ID: await windowOf(sessionID) });
    },
    async "chat.message"({ sessionID }, { message, parts }) {
      if ((await windowOf(sessionID)) !== sessionID) return;
      lastPrompts.set(sessionID, message);
      if (briefed.has(sessionID)) return;
      briefed.add(sessionID);
      // peaks goes on only with a conversation that it knows.
      const text = hook("session-start", sessionID, { source: "resume" }).additionalContext;
      const id = `${parts.at(-1)?.id ?? "prt_"}z`;
      if (text)
        parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      if (tool !== "bash" || !args.command.includes("peaks")) return;
      const reply = hook("pre-tool-use", await windowOf(sessionID), { tool_input: args });
      if (reply.permissionDecision === "deny") throw new Error(reply.permissionDecisionReason);
      Object.assign(args, reply.updatedInput);
    },
    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      const window = await windowOf(sessionID);
      const { additionalContext } = hook("post-tool-use", window, {
        tool_name: tool,
        tool_use_id: callID,
        tool_input: { command: args?.command, file_path: args?.filePath, todos: args?.todos },
        agent_id: window === sessionID ? undefined : sessionID,
      });
      if (additionalContext) result.output += `\n\n${additionalContext}`;
    },
    async "experimental.session.compacting"({ sessionID }) {
      if (lastPrompts.has(sessionID)) hook("pre-compact", sessionID);
    },
    // `opencode run` ends as soon as the session is idle, so the agent is sent back at its last step.
    async event({ event: { type, properties } }) {
      const { part } = properties ?? {};
      if (type !== "message.part.updated" || part.type !== "step-finish" || part.reason !== "stop")
        return;
      const { agent, model } = lastPrompts.get(part.sessionID) ?? {};
      const text = agent && agent !== "plan" && hook("stop", part.sessionID).reason;
      if (!text) return;
      const body = { agent, model, parts: [{ type: "text", text }] };
      await client.session.promptAsync({ path: { id: part.sessionID }, body });
    },
    async dispose() {
      for (const id of lastPrompts.keys()) hook("session-end", id);
    },
  };
};
