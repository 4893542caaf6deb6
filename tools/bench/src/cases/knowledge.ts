import { type Case, from } from "../case.js";
import { unit } from "../generate.js";
import { after, searched, specified, sprinting, untouched, withFiles } from "../scenes.js";

const lesson = `<!-- peaks-memory:start kind=lesson -->
Webhooks arrive twice
Make every handler idempotent.
<!-- peaks-memory:end -->
`;

const pauseLost = withFiles(sprinting, {
  ".gse/status.yaml": "current_sprint: 4\nsession_paused: true\npause_checkpoint: gone.yaml\n",
});

/** The commands that read what a project is and keep what it has learned. */
export const knowledgeCases: Case[] = [
  ...from(untouched, {
    "scan libraries": "antd",
    "scan existing-system": '"fileNaming":"kebab-case"',
    "standards init --apply": "peaks-standards.md",
  }),
  ...from(after(untouched, "standards init --apply"), { "standards update": '"plannedWrites":[]' }),
  ...from(withFiles(searched, { "handoff.md": lesson }), {
    "memory extract --artifact handoff.md --apply": "webhooks-arrive-twice",
    'memory add "Money is cents" --kind convention --body "Round once."': '"new":true',
    "memory show note-0": "zeppelin",
    "memory forget note-0": "note-0",
    "project memories": (scale) => `"total":${unit.notes * scale},`,
  }),
];

/** The commands for other tools' files. */
export const integrationCases: Case[] = [
  ...from(untouched, {
    "openspec init --apply": "openspec/config.yaml",
    "openspec opt-in --enable": '"enabled":true',
    "playwright ls": '"sessions":[]',
    "playwright stop --all": '"stopped":[]',
  }),
  ...from(specified, {
    "openspec render --request change.json --apply": "first-change/proposal.md",
    "openspec list": "change-0",
    "openspec show change-0": "Reset",
    "openspec validate change-0 --strict": '"valid":true',
    "openspec to-rd change-0": "A link works once",
    "openspec archive change-0 --apply": "openspec/changes/archive/",
  }),
  ...from(sprinting, { "sprint pause --note Rounding": '"checkpoint":"checkpoint-' }),
  ...from(after(sprinting, "sprint pause"), { "sprint resume": '"coherence":"coherent"' }),
  ...from(pauseLost, { "sprint repair": '"repaired":true' }),
];
