import { type Files, repository } from "@peaks/testkit";

export const STATUS = ".gse/status.yaml";
export const BACKLOG = ".gse/backlog.yaml";
export const PLAN = ".gse/plan.yaml";
export const NAME = "checkpoint-2026-03-01-0900.yaml";
export const CHECKPOINT = `.gse/checkpoints/${NAME}`;
export const PAUSED = `current_sprint: 4\nsession_paused: true\npause_checkpoint: ${NAME}\n`;
export const BRANCH = "gse/sprint-04/feat/cart";
export const WORKTREE = ".worktrees/sprint-04-feat-cart";

export const status = `# Kept by GSE-One
gse_version:   "0.60"
current_sprint: 4
current_phase: LC02
session_paused: false      # set by pause
pause_checkpoint: ""
health: {score: 7.5}
last_activity: /gse:produce
last_activity_timestamp: 2026-03-01T08:00:00Z

# Not peaks's
own_key: [a,b]
`;

export const backlog = `items:
  - id: TASK-001
    title: Show prices
    sprint: 4
    status: done
  - id: TASK-002 # the big one
    title: Add a cart
    sprint: 4
    complexity: 3
    status: in-progress
    git:
      branch: ${BRANCH}
      worktree: ${WORKTREE}
      worktree_status: active
      uncommitted_changes: 2 # files
  - id: TASK-003
    sprint: null
    status: open
`;

/** A repository with a running sprint, whose TASK-002 has a worktree with one commit. */
export function runningSprint(files: Files = {}) {
  const app = repository({
    ".gitignore": ".gse/\n.worktrees/\n",
    [STATUS]: status,
    [BACKLOG]: backlog,
    ...files,
  });
  app.git("worktree", "add", "-b", BRANCH, WORKTREE);
  const cart = app.at(WORKTREE).write({ "cart.js": "cart\n" });
  cart.commit("cart");
  return { app, cart };
}
