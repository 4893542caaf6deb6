import { type Host, SHARED_SKILLS, TIMEOUT_SECONDS } from "./host.js";

export const cursor: Host = {
  name: "Cursor",
  markers: [".cursor", ".cursorrules"],
  skills: SHARED_SKILLS,
  settings: ".cursor/hooks.json",
  preamble: { version: 1 },
  hooks: [
    { name: "sessionStart", event: "session-start" },
    { name: "beforeShellExecution", event: "pre-tool-use", matcher: "peaks" },
    { name: "postToolUse", event: "post-tool-use" },
    { name: "preCompact", event: "pre-compact" },
    { name: "stop", event: "stop" },
    { name: "sessionEnd", event: "session-end" },
  ],
  entry: (command, { matcher }) => ({ command, matcher, timeout: TIMEOUT_SECONDS }),
  context: (text) => ({ additional_context: text }),
  goOn: (reason) => ({ followup_message: reason }),
  ask: (question) => ({ permission: "ask", user_message: question }),
};
