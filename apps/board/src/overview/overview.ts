import { basename, resolve } from "node:path";
import { describeVerdict, needsRecovery } from "@peaks/git";
import { listMemories } from "@peaks/memory";
import type { ChangeSummary } from "@peaks/openspec";
import { listChanges } from "@peaks/openspec";
import type { Context } from "@peaks/runtime-fs";
import { findWorkTree, otherCheckouts, readConfig, relativePath } from "@peaks/runtime-fs";
import type { Presence } from "@peaks/session";
import { listSessions, readPresence } from "@peaks/session";
import type { SprintSummary } from "@peaks/sprint";
import { sprintSummary } from "@peaks/sprint";
import { isFinished } from "@peaks/work";
import type { Card } from "./card.js";
import { readCards } from "./card.js";
import type { GroupView } from "./groups.js";
import { readGroupViews } from "./groups.js";
import type { Health } from "./health.js";
import { dataOf, orReport } from "./health.js";
import { nextStep } from "./next-step.js";
import type { Saved } from "./saved.js";
import { readSaved } from "./saved.js";

/** Everything that the dashboard and the board show of a project. */
export interface Overview extends Saved {
  project: string;
  /** The open ones first, in the order of `resume`. */
  requests: Card[];
  groups: GroupView[];
  changes: ChangeSummary[];
  sprint?: SprintSummary;
  memory: { total: number; byKind: Record<string, number> };
  presence: Presence | null;
  health: Health;
  /** The command that carries on the work that `resume` would offer. */
  next: string | null;
}

async function linkedCards({ root, ...world }: Context, health: Health): Promise<Card[]> {
  const found: Card[] = [];
  for (const checkout of otherCheckouts(root)) {
    const worktree = relativePath(root, checkout);
    const problems: Health = [];
    const { cards } = await readCards({ ...world, root: checkout }, problems);
    found.push(...cards.map((card) => ({ ...card, worktree })));
    health.push(...problems.map((problem) => `In ${worktree}: ${problem}`));
  }
  return found;
}

/** Reads the whole project. It writes nothing and runs none of the project's commands. */
export async function readOverview(ctx: Context): Promise<Overview> {
  const { root } = ctx;
  const health: Health = [];
  orReport(health, () => readConfig(root));
  const sessions = listSessions(root);
  const { cards, gitStatus } = await readCards(ctx, health, sessions);
  const all = [...cards, ...(await linkedCards(ctx, health))];
  const open = all.filter(({ step }) => step !== "done");
  const ended = all
    .filter(({ step }) => step === "done")
    .sort((a, b) => ((a.updatedAt ?? "") < (b.updatedAt ?? "") ? 1 : -1));
  const groups = await readGroupViews(root, health);
  const saved = readSaved(ctx, sessions, health, { gitStatus });
  const sprint = dataOf(health, () => sprintSummary(ctx));
  const { total = 0, byKind = {} } = dataOf(health, () => listMemories(ctx, { budget: 0 })) ?? {};
  const changes = dataOf(health, () => listChanges(ctx, { all: true }))?.changes ?? [];
  const presence = orReport(health, () => readPresence(ctx)) ?? null;

  health.push(...saved.worktrees.filter(needsRecovery).map(describeVerdict));
  if (open.length > 0 && !findWorkTree(root))
    health.push("Proof needs git, and this project is not in a repository.");
  const [first] = open;
  const step =
    first && (await nextStep({ ...ctx, root: resolve(root, first.worktree ?? ".") }, first));
  const waiting = groups.find(({ summary }) => !isFinished(summary)) ?? sprint;
  return {
    project: basename(root),
    requests: [...open, ...ended],
    ...{ groups, changes, sprint, memory: { total, byKind }, presence, ...saved },
    health: [...new Set(health)],
    next: step?.command ?? waiting?.command ?? null,
  };
}
