import { join, sep } from "node:path";
import { actions, printAction } from "@peaks/gates";
import type { PrdContent } from "@peaks/gates/documents";
import { requestTypes, statements } from "@peaks/gates/documents";
import type { RequestRef } from "@peaks/requests";
import { readRequest, requireRequest } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { relativePath, relocatePaths } from "@peaks/runtime-fs";
import { currentMode } from "@peaks/session";
import type { Line } from "@peaks/text";
import { commandLine, parseHeading, parseItem, parseLines, section } from "@peaks/text";
import type { Step } from "@peaks/workflow";
import { handOver, next, start, takeUpAgain } from "@peaks/workflow";
import { branchOf, isOwnWorktree } from "../delivery.js";
import { agentCall } from "../dispatch/prompt.js";
import { featureSlug } from "../format/terms.js";
import type { Wd } from "../group.js";
import { beginMarker } from "../jobs/store.js";
import { WORKTREES, workCommand } from "../place.js";
import type { Assignment, Call, Drive } from "./drive.js";
import { installCommand } from "./worktree.js";

/** A WD's request, and the checkout that it is in. */
export interface Located {
  ctx: Context;
  ref: RequestRef;
  /** What `peaks start` answered, if the request is new. */
  started?: object;
}

/** Each paragraph and list item as one line. */
function blocks(lines: readonly Line[]): string[] {
  const marked = lines.map((line) => {
    const item = parseItem(line);
    return item ? `\n${item.text}` : parseHeading(line) ? "" : line.text.trim();
  });
  return marked
    .join("\n")
    .split(/\n{2,}/)
    .filter((block) => block.trim() !== "");
}

function prdOf({ title, body }: Wd): PrdContent {
  const lines = parseLines(body);
  const goals = blocks(section(lines, "summary") ?? []);
  return {
    goals: goals.length > 0 ? goals : [title],
    acceptance: statements(lines, "acceptance criteria"),
  };
}

/** A WD's request, open: the one that it has, or a new one with its PRD filled in. */
export async function openRequest({ ctx, group, features }: Drive, wd: Wd): Promise<Located> {
  const feature = features.get(wd.id);
  if (feature?.request) {
    const there = { ...ctx, root: feature.root };
    if (!feature.open) await takeUpAgain(there, feature.request);
    return { ctx: there, ref: feature.request };
  }
  const id = featureSlug(group.slug, wd.id);
  const type = requestTypes.find((each) => each === wd.type);
  // From inside another WD's worktree, the request is made in the group's own checkout.
  const inWorktree = ctx.root.startsWith(join(group.root, WORKTREES, sep));
  const home = inWorktree ? { ...ctx, root: group.root } : ctx;
  const { data } = await start(home, { id, title: wd.title, type, prd: prdOf(wd) });
  const ref = requireRequest(home, { rid: id, sessionId: data.sessionId });
  return { ctx: home, ref, started: data };
}

/** A WD for the caller to carry out. */
export interface Taken extends Assignment {
  step: Step;
}

function assignmentOf({ ctx, group }: Drive, { id }: Wd, at: Located): Assignment {
  const [requestId, { root }] = [at.ref.id, at.ctx];
  if (!isOwnWorktree(group, requestId, root)) return { id, requestId };
  const worktree = relativePath(ctx.root, root);
  return { id, requestId, worktree, branch: branchOf(requestId), install: installCommand(root) };
}

export async function takenBy(drive: Drive, wd: Wd, at: Located): Promise<Taken> {
  const { step } = (await next(at.ctx, { rid: at.ref.id, sessionId: at.ref.session.id })).data;
  relocatePaths(step, relativePath(drive.ctx.root, at.ctx.root));
  return { ...assignmentOf(drive, wd, at), step };
}

const errands = {
  plan: "Plan it, and stop when the step is `implement`. Change no source file.",
  start: "Carry it out, until the step is `done`.",
  /** Its changes can only be told from the others' if they start counting when its turn comes. */
  follow:
    "Carry it out, until the step is `done`. It shares its folder with the WDs before it, so begin only when they have finished.",
};

type Errand = keyof typeof errands;

/** Writes a WD's marker, and gives the call that sends a sub-agent to it. */
export async function handOut(drive: Drive, wd: Wd, at: Located, errand: Errand): Promise<Call> {
  const { ctx, group } = drive;
  const { slug, goal } = group;
  const { root } = at.ctx;
  await handOver(at.ctx, at.ref, currentMode(ctx));
  await beginMarker(ctx, group, wd.id);
  const assignment = assignmentOf(drive, wd, at);
  const { id, session, state } = readRequest(root, at.ref);
  const there = (command: string): string => `\`${command} ${commandLine("--project", root)}\``;
  const reason = "escalation:confirmation <the question>";
  const escalate = workCommand("dispatch", "fail", slug, wd.id, "--reason", reason);
  const toolCall = agentCall(`${errand === "plan" ? "Plan" : "Implement"} ${wd.id} of ${slug}`, [
    `You have the work definition ${wd.id}, "${wd.title}", of the group ${slug}${goal && ` (${goal})`}. ${errands[errand]}`,
    "",
    `Project: ${root} (work only there)`,
    assignment.install && `It is a new worktree, so run \`${assignment.install}\` there first.`,
    `Request: ${id}`,
    `Type: ${state.type}`,
    `Session: ${session.id}`,
    `Mode: ${state.work?.mode ?? "assisted"}`,
    `Read: ${relativePath(root, `${group.root}/${wd.path}`)}`,
    "",
    `Run ${there(errand === "follow" ? workCommand("start", slug, wd.id) : printAction(actions.next(id)))}. It prints a step: what to do, the files to write, and the command to run next. Each such command prints the next step, or why it refuses.`,
    "",
    "You are a sub-agent. Do not set presence, start a workspace, commit, merge, waive a gate or ask the user.",
    `Never add --confirm. Where a step needs it, or you need any other decision, run ${there(escalate)} and stop.`,
    "End with a few lines on what you did, and any commit and merge commands that peaks printed.",
  ]);
  return { assignment, toolCall };
}
