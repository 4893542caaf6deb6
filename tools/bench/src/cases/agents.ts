import { type Case, from, hook } from "../case.js";
import { after, sealed } from "../scenes.js";

const installed = after(sealed, "install --agent claude");

/** The commands that set an agent up, answer its hooks and look the project over. */
export const agentCases: Case[] = [
  ...from(sealed, {
    "install --agent claude": ".claude/settings.json",
    "skill runbook peaks-solo": "peaks advance",
    "project dashboard": '"requestId":"cart"',
  }),
  ...from(installed, {
    "uninstall --agent claude": ".claude/settings.json",
    doctor: '"id":"files","ok":true',
    "skill doctor": /peaks-solo[^}]*"ok":true/,
  }),
  {
    line: "statusline",
    note: "after a change",
    scene: sealed,
    input: "{}",
    plain: true,
    shows: /cart.*qa/,
  },
  { ...hook("session-start"), scene: sealed, shows: /additionalContext.*cart/ },
  { ...hook("stop"), scene: sealed, shows: '"decision":"block"' },
  { ...hook("pre-compact"), scene: sealed, shows: "", writes: /\/checkpoints\// },
  { ...hook("session-end"), scene: sealed, shows: "", writes: /\/checkpoints\// },
];
