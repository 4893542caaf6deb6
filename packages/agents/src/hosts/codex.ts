import { ASKING_WORDS, askByRule, claudeStyleReplies } from "./ask-by-rule.js";
import { claudeHooks, claudeStyle } from "./claude.js";
import { type Host, SHARED_SKILLS, WHEN_TO_USE } from "./host.js";

// A request runs inside Codex's sandbox with no approval. An allow rule would only lift the sandbox.

export const codex: Host = {
  ...claudeStyle,
  name: "Codex",
  markers: [".codex"],
  skills: SHARED_SKILLS,
  settings: ".codex/hooks.json",
  hooks: [...claudeHooks, { name: "SessionEnd", event: "session-end", maxSeconds: 3 }],
  additions: (global) => [
    { is: "block", path: global ? ".codex/AGENTS.md" : "AGENTS.md", text: WHEN_TO_USE },
    {
      is: "file",
      path: ".codex/rules/peaks-asks.rules",
      text: `prefix_rule(pattern = ${JSON.stringify(ASKING_WORDS)}, decision = "prompt", justification = "Only the user may weaken a proof")\n`,
    },
  ],
  afterCompaction: "session-start",
  ask: askByRule(claudeStyleReplies),
};
