import { basename, resolve } from "node:path";
import type { GitStatus, WorktreeVerdict } from "@peaks/git";
import { describeVerdict, needsRecovery, verifyWorktrees } from "@peaks/git";
import { listMemories } from "@peaks/memory";
import { type ChangeSummary, listChanges } from "@peaks/openspec";
import { lostRequests } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { findWorkTree, orWarn, otherCheckouts, readConfig, relativePath } from "@peaks/runtime-fs";
import type { Checkpoint, Presence, Session } from "@peaks/session";
import { listSessions, newestCheckpoint, readPresence } from "@peaks/session";
import { type SprintSummary, sprintSummary } from "@peaks/sprint";
import {
  describeBlocker,
  featureSlug,
  type Group,
  type GroupOverview,
  isFinished,
  overviewOf,
  readGroups,
  someWarnings,
  type WdStatus,
} from "@peaks/work";
import { type Card, nextStep, readCards } from "./card.js";
import { pathFrom } from "./document.js";

export interface WdView {
  id: string;
  title: string;
  status: WdStatus;
  needs: readonly string[];
  blockers: string[];
  /** The id of the request that carries it out, once there is one. */
  requestId: string;
  path: string;
}

export interface GroupView extends GroupOverview {
  wds: WdView[];
}

function wdViews(root: string, { slug, root: checkout, wds }: Group): WdView[] {
  return wds.map((wd) => ({
    id: wd.id,
    title: wd.title,
    status: wd.status,
    needs: wd.needs,
    blockers: wd.blockers.map(describeBlocker),
    requestId: featureSlug(slug, wd.id),
    path: pathFrom(root, checkout, wd.path),
  }));
}

/** The project's work groups, the unfinished ones first. */
async function readGroupViews(root: string, health: string[]): Promise<GroupView[]> {
  const groups = await readGroups(root);
  for (const group of groups) {
    const faults = group.faults.map(({ message }) => `Group ${group.slug}: ${message}`);
    health.push(...someWarnings(group), ...faults);
  }
  return groups
    .map((group) => ({ ...overviewOf(group), wds: wdViews(root, group) }))
    .sort((a, b) => Number(isFinished(a.summary)) - Number(isFinished(b.summary)));
}

export interface LastSaved {
  /** The newest of each session, the newest first. */
  checkpoints: ReturnType<typeof checkpointView>[];
  /** What has become of the worktrees since the first of those. */
  worktrees: WorktreeVerdict[];
}

const MAX_CHECKPOINTS = 6;

function checkpointView(checkpoint: Checkpoint) {
  const { path, createdAt, reason, requestId, step, note, currentPlan, openQuestions } = checkpoint;
  return { path, createdAt, reason, requestId, step, note, currentPlan, openQuestions };
}

/** What these sessions saved last, or what they saved of one request. */
export function readSaved(
  ctx: Context,
  sessions: readonly Session[],
  gitStatus: () => GitStatus | undefined,
  health: string[],
  requestId?: string,
): LastSaved {
  const belongs = (one: Checkpoint): boolean => !requestId || one.requestId === requestId;
  const newest = sessions
    .flatMap((session) => newestCheckpoint(ctx.root, session, health, belongs) ?? [])
    .sort((a, b) => (a.createdAt < b.createdAt ? 1 : -1));
  const saved = newest[0]?.worktrees;
  return {
    checkpoints: newest.slice(0, MAX_CHECKPOINTS).map(checkpointView),
    worktrees: (saved && orWarn(health, () => verifyWorktrees(ctx, saved, gitStatus()))) ?? [],
  };
}

/** Everything that the dashboard and the board show of a project. */
export interface Overview extends LastSaved {
  project: string;
  /** The open ones first, in the order of `resume`. */
  requests: Card[];
  groups: GroupView[];
  changes: ChangeSummary[];
  sprint?: SprintSummary;
  memory: { total: number; byKind: Record<string, number> };
  presence: Presence | null;
  /** What is wrong with its files, a sentence each. A bad file hides nothing else. */
  health: string[];
  /** The command that carries on the work that `resume` would offer. */
  next: string | null;
}

async function linkedCards({ root, ...world }: Context, health: string[]): Promise<Card[]> {
  const found: Card[] = [];
  for (const checkout of otherCheckouts(root)) {
    const worktree = relativePath(root, checkout);
    const problems: string[] = [];
    const { cards } = await readCards({ ...world, root: checkout }, problems);
    found.push(...cards.map((card) => ({ ...card, worktree })));
    health.push(...problems.map((problem) => `In ${worktree}: ${problem}`));
  }
  return found;
}

/** Reads the whole project. It writes nothing and runs none of the project's commands. */
export async function readOverview(ctx: Context): Promise<Overview> {
  const { root } = ctx;
  const health: string[] = [];
  const dataOf = <Data extends object>(read: () => Report<Data> | undefined): Data | undefined => {
    const report = orWarn(health, read);
    health.push(...(report?.warnings ?? []));
    return report?.data;
  };
  orWarn(health, () => readConfig(root));
  const sessions = listSessions(root);
  const { cards, gitStatus } = await readCards(ctx, health, sessions);
  for (const { id } of lostRequests(
    root,
    cards.map(({ requestId }) => ({ id: requestId })),
    ["open"],
  ))
    health.push(`${id} is only in its safety copy. \`peaks resume\` offers to put it back.`);
  const all = [...cards, ...(await linkedCards(ctx, health))];
  const open = all.filter(({ step }) => step !== "done");
  const ended = all
    .filter(({ step }) => step === "done")
    .sort((a, b) => ((a.updatedAt ?? "") < (b.updatedAt ?? "") ? 1 : -1));
  const groups = await readGroupViews(root, health);
  const saved = readSaved(ctx, sessions, gitStatus, health);
  const sprint = dataOf(() => sprintSummary(ctx));
  const { total = 0, byKind = {} } = dataOf(() => listMemories(ctx, { budget: 0 })) ?? {};
  const changes = dataOf(() => listChanges(ctx, { all: true }))?.changes ?? [];
  const presence = orWarn(health, () => readPresence(ctx)) ?? null;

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
    groups,
    changes,
    sprint,
    memory: { total, byKind },
    presence,
    ...saved,
    health: [...new Set(health)],
    next: step?.command ?? waiting?.command.toString() ?? null,
  };
}
