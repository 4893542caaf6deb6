import { basename } from "node:path";
import type { WorktreeVerdict } from "@peaks/git";
import { listMemories } from "@peaks/memory";
import { type ChangeSummary, listChanges } from "@peaks/openspec";
import { allRequests, lostRequests, openAmong, readSummary, recordedFiles } from "@peaks/requests";
import { byPriority } from "@peaks/resume";
import type { Context, Report } from "@peaks/runtime-fs";
import { findWorkTree, orWarn, otherCheckouts, readConfig } from "@peaks/runtime-fs";
import { currentSession, type Presence, readPresence } from "@peaks/session";
import { type SprintSummary, sprintSummary } from "@peaks/sprint";
import { sortBy } from "@peaks/text";
import { type Card, type Reading, readCard } from "./card.js";
import { type Checkout, openCheckout } from "./checkout.js";
import { type GroupView, readGroupViews } from "./groups.js";
import { type Need, needKinds, requestNeeds, sessionNeeds } from "./needs.js";
import { type CheckpointView, checkpointView, readSaved } from "./saved.js";
import { type LostRequest, readWorktrees } from "./worktrees.js";

/** Everything that the dashboard and the board show of a project. */
export interface Overview {
  project: string;
  needs: Need[];
  /** The open ones first, in the order of `resume`. */
  requests: Card[];
  groups: GroupView[];
  changes: ChangeSummary[];
  sprint?: SprintSummary;
  memory: { total: number; byKind: Record<string, number> };
  presence: Presence | null;
  /** The newest of each of the latest sessions. */
  checkpoints: CheckpointView[];
  worktrees: WorktreeVerdict[];
  /** What is wrong with its files, a sentence each. A bad file hides nothing else. */
  health: string[];
}

const MAX_CHECKPOINTS = 6;

/** The requests of one checkout. The open ones come first, in the order of `resume`. */
async function readRequests(checkout: Checkout, health: string[]): Promise<Reading[]> {
  const { ctx, worktree } = checkout;
  const problems: string[] = [];
  const refs = allRequests(ctx.root, checkout.sessions(), (path) =>
    problems.push(`${path} is left out, as its request id is not valid.`),
  );
  const current = orWarn(problems, () => currentSession(ctx));
  const open = byPriority(openAmong(ctx.root, refs), current);
  const ended = refs
    .filter((ref) => !open.some(({ paths }) => paths === ref.paths))
    .map((ref) => readSummary(ctx.root, ref));
  // Each closed request's files are compared with the disk. Read together, they start git once.
  const closedWith = ended.flatMap(({ state }) => recordedFiles(state));
  if (closedWith.length > 0) orWarn(problems, () => checkout.tree()?.read(closedWith));
  const readings: Reading[] = [];
  for (const summary of [...open, ...ended])
    readings.push(await readCard(checkout, summary, problems));
  health.push(...problems.map((problem) => (worktree ? `In ${worktree}: ${problem}` : problem)));
  return readings;
}

/** The requests that went with a worktree or a `git clean`, from their safety copies. */
async function readCopies(own: Checkout, present: readonly Reading[]): Promise<LostRequest[]> {
  const { root } = own.ctx;
  const copies: LostRequest[] = [];
  const summaries = present.map(({ summary }) => summary);
  for (const ref of lostRequests(root, summaries)) {
    const { card } = await readCard(own, readSummary(root, ref), []);
    copies.push({ card, checkout: ref.checkout });
  }
  return copies;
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
  const own = openCheckout(ctx, root);
  const checkouts = [own, ...otherCheckouts(root).map((other) => openCheckout(ctx, other))];
  const readings: Reading[] = [];
  for (const checkout of checkouts) readings.push(...(await readRequests(checkout, health)));
  const copies = await readCopies(own, readings);
  const cards = [...readings, ...copies].map(({ card }) => card);
  const open = cards.filter(({ step }) => step !== "done");
  const ended = cards
    .filter(({ step }) => step === "done")
    .sort((a, b) => ((a.updatedAt ?? "") < (b.updatedAt ?? "") ? 1 : -1));
  if (open.length > 0 && !findWorkTree(root))
    health.push("Proof needs git, and this project is not in a repository.");

  const saved = readSaved(checkouts, health);
  const lost = copies.filter(({ card }) => card.step !== "done");
  const losses = orWarn(health, () => readWorktrees(own, saved, lost));
  const work = await readGroupViews(ctx, health);
  const { total = 0, byKind = {} } = dataOf(() => listMemories(ctx, { budget: 0 })) ?? {};
  const needs = [
    losses?.needs ?? [],
    readings.flatMap(requestNeeds),
    work.needs,
    sessionNeeds(saved),
  ];
  return {
    project: basename(root),
    needs: sortBy(needs.flat(), ({ kind }) => needKinds.indexOf(kind)),
    requests: [...open, ...ended],
    groups: work.groups,
    changes: dataOf(() => listChanges(ctx, { all: true }))?.changes ?? [],
    sprint: dataOf(() => sprintSummary(ctx)),
    memory: { total, byKind },
    presence: orWarn(health, () => readPresence(ctx)) ?? null,
    checkpoints: saved.slice(0, MAX_CHECKPOINTS).map(checkpointView),
    worktrees: losses?.worktrees ?? [],
    health: [...new Set(health)],
  };
}
