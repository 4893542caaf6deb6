import { Agent } from "@peaks/testkit/drive";
import { type Case, from } from "../case.js";
import { unit } from "../generate.js";
import { after, grouped, withFiles } from "../scenes.js";
import type { Scene } from "../stage.js";

const total = (scale: number): string => `"total":${unit.definitions * scale},`;

const drafted = withFiles(after(grouped, "work create Reports --slug reports"), {
  "wds.yaml":
    "- title: Store\n  acceptance: [It is kept]\n- title: Export\n  acceptance: [It is sent]\n  needs: [Store]\n",
});
const running = after(grouped, "work run billing --mode full-auto");
const blocked = after(running, "work orchestrator block billing WD-02 --reason asks");

const worktreeGone: Scene = {
  after: after(grouped, "work start billing WD-02 --worktree", "session checkpoint"),
  play: (project) => project.git("worktree", "remove", "--force", ".worktrees/billing--wd-02"),
};

const passedApart: Scene = {
  after: after(grouped, "work start billing WD-02 --worktree --mode full-auto"),
  async play(project) {
    const there = project.at(".worktrees/billing--wd-02");
    await new Agent(there, await there.ok("next", "--rid", "billing--wd-02")).finish();
  },
};

/** The commands of work groups. */
export const groupCases: Case[] = [
  ...from(grouped, {
    'work create "Monthly reports"': '"group":"monthly-reports"',
    'work add billing "Export invoices" --acceptance "One row each"': '"id":"WD-',
    "work plan billing WD-03": "billing--wd-03",
    "work start billing WD-02": "billing--wd-02",
    "work run billing --mode full-auto": '"toolCalls":[{',
    "work unmerged billing": '"unmerged":[]',
    "work status billing": total,
    "work resolve billing": total,
    "work validate billing": '"valid":true',
    "work graph billing": "-->",
    "work claim billing WD-03 DRAFT SPECIFYING": "SPECIFYING",
  }),
  ...from(drafted, { "work decompose reports --from wds.yaml": "WD-02" }),
  ...from(running, {
    "work dispatch stuck billing": "WD-02",
    "work dispatch ack billing WD-02 --result done": '"result":"done"',
    "work dispatch fail billing WD-02 --reason crashed": '"failure_reason":"crashed"',
    "work dispatch clear billing WD-02": '"cleared":true',
    "work orchestrator status billing": "WD-02",
    "work orchestrator hung billing --threshold-seconds 0": "WD-02",
    "work orchestrator block billing WD-02 --reason asks": '"blocked":[{"id":"WD-02"',
    "work orchestrator requeue billing WD-02": '"queued":["WD-02"]',
    "work orchestrator clear billing": '"cleared":true',
  }),
  ...from(blocked, {
    "work orchestrator unblock billing WD-02": '"queued":["WD-02"]',
    "work orchestrator skip billing WD-02": '"completed":[{"id":"WD-02"',
  }),
  ...from(after(blocked, "work orchestrator unblock billing WD-02"), {
    "work orchestrator resume billing": '"paused":false',
  }),
  // WD-01 was complete before, so the target as a whole is checked too.
  {
    line: "work land billing",
    scene: passedApart,
    shows: '"landed":[{"id":"WD-02"',
    runsChecks: true,
  },
  ...from(worktreeGone, { "worktree recover": "billing--wd-02" }),
];
