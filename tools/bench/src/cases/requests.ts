import { type Case, from } from "../case.js";
import { after, atImplement, atPrd, atQa, closed, sealed, seasoned, withFiles } from "../scenes.js";

/** The commands that carry a request through its gates. */
export const requestCases: Case[] = [
  ...from(seasoned, {
    "request init --role prd --id login --apply": "/prd/requests/login.md",
  }),
  ...from(atPrd, { "request lint cart --role prd": '"findings":[]' }),
  {
    line: "slice check --run-tests",
    scene: withFiles(sealed, { "README.md": "# The shop\n" }),
    runsChecks: true,
    shows: '"name":"unit-tests","status":"pass',
  },
  ...from(sealed, {
    'abandon cart --reason "not wanted"': "deferred",
    'pause --note "Back tomorrow"': "/checkpoints/",
    "log --rid cart": "qa-handoff",
    "request diff cart": '"diff":"',
    "request show cart --role rd": '"state":"qa-handoff"',
    "request list": '"requestId":"cart"',
    'request retype cart --type bugfix --reason "it used to work"': "bugfix",
    "request rebase cart --base-ref HEAD --reason pulled": '"requestId":"cart"',
    "request repair-status cart": '"cycleCount":0',
    "workflow route --type feature": '"implement"',
    "scan request-type-sanity --type feature --rid cart": '"consistent":true',
    "sc impact --change-id cart": "src/cart.js",
    "sc retention --slice-id cart": "retention-boundary.md",
    "sc boundary --slice-id cart": "src/cart.js",
    'sub-agent dispatch qa --prompt "Try the cart" --batch-id b1': '"toolCall":{',
  }),
  ...from(after(sealed, 'sub-agent dispatch qa --prompt "Try the cart" --batch-id b1'), {
    "sub-agent done qa --batch-id b1": '"done"',
    "sub-agent status --batch-id b1": '"complete":false',
  }),
  ...from(after(atImplement, "advance"), { "sc build-dag --rid cart": '"nodes":[{' }),
  ...from(atQa, { "verdict aggregate --rid cart": '"verdict":"pass"' }),
  ...from(closed, {
    "workflow verify-pipeline --rid cart": '"complete":true',
    "sc validate --slice-id cart": '"valid":true',
    'request reopen cart --reason "one more case" --confirm': '"requestId":"cart"',
  }),
];

/** The commands of sessions, presence and modes. */
export const sessionCases: Case[] = [
  ...from(seasoned, { "workspace init": '"sessionId":"' }),
  ...from(sealed, {
    "workspace reconcile --apply": '"applied":true',
    "session list": /"active":true.*"window-\d+"/,
    "session resume": "cart",
    "skill presence": '"mode":"full-auto"',
    "skill presence:get": '"mode":"full-auto"',
    "skill presence:set peaks-rd --mode strict": '"mode":"strict"',
    "skill presence:clear": '"removed":true',
    "skill presence:check-stale": '"stale":false',
    "solo should-pause --step phase-2-prd-confirm": '"shouldPause":false',
  }),
];
