import { askByRule, claudeStyleReplies } from "./ask-by-rule.js";
import { claudeStyle } from "./claude.js";
import { type Host, SHARED_SKILLS } from "./host.js";

/** Its hooks are JavaScript, so a plugin passes its events on in Claude Code's format. */
export const opencode: Host = {
  ...claudeStyle,
  name: "OpenCode",
  markers: [".opencode", "opencode.json", "opencode.jsonc", ".config/opencode"],
  skills: SHARED_SKILLS,
  settings: ".opencode/plugins/peaks.js",
  homeSettings: ".config/opencode/plugins/peaks.js",
  hooks: [],
  plugin: "opencode.js",
  idVariable: "OPENCODE_SESSION_ID",
  afterCompaction: "post-tool-use",
  ask: askByRule(claudeStyleReplies),
};
