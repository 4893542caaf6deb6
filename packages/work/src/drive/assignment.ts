import { actions, printAction } from "@peaks/gates";
import { readRequest } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { relativePath, relocatePaths } from "@peaks/runtime-fs";
import { currentMode, openSession, writePresence } from "@peaks/session";
import { commandLine } from "@peaks/text";
import type { Step } from "@peaks/workflow";
import { handOver, next } from "@peaks/workflow";
import { branchOf, isOwnWorktree } from "../delivery.js";
import type { ToolCall } from "../dispatch/tool-call.js";
import { agentCall } from "../dispatch/tool-call.js";
import { beginMarker } from "../jobs/markers.js";
import type { Group } from "../read.js";
import { workCommand } from "../read.js";
import type { Wd } from "../readiness.js";
import type { Located } from "./request.js";
import { installCommand } from "./worktree.js";

/** A WD that has been taken up, and where its work is done. */
export interface Assignment {
  id: string;
  requestId: string;
  /** The project's root in the WD's own worktree, with its branch and what to run there first. */
  worktree?: string;
  branch?: string;
  install?: string;
}

/** A WD for the caller to carry out. */
export interface Taken extends Assignment {
  step: Step;
}

/** WDs for sub-agents to carry out: `toolCalls[n]` is for `dispatched[n]`. */
export interface HandedOut {
  dispatched: Assignment[];
  toolCalls: ToolCall[];
}

export interface Call {
  assignment: Assignment;
  toolCall: ToolCall;
}

export async function chooseMode(ctx: Context, mode: string | undefined): Promise<string[]> {
  if (mode === undefined) return [];
  const { session } = await openSession(ctx);
  return (await writePresence(ctx, session, { mode })).warnings ?? [];
}

function assignmentOf(ctx: Context, group: Group, { id }: Wd, at: Located): Assignment {
  const requestId = at.ref.id;
  if (!isOwnWorktree(group, requestId, at.ctx.root)) return { id, requestId };
  const worktree = relativePath(ctx.root, at.ctx.root);
  return {
    id,
    requestId,
    worktree,
    branch: branchOf(requestId),
    install: installCommand(at.ctx.root),
  };
}

export async function takenBy(ctx: Context, group: Group, wd: Wd, at: Located): Promise<Taken> {
  const { step } = (await next(at.ctx, { rid: at.ref.id, sessionId: at.ref.session.id })).data;
  relocatePaths(step, relativePath(ctx.root, at.ctx.root));
  return { ...assignmentOf(ctx, group, wd, at), step };
}

const jobs = {
  plan: "Plan it, and stop when the step is `implement`. Change no source file.",
  start: "Carry it out, until the step is `done`.",
  /** Its changes can only be told from the others' if they start counting when its turn comes. */
  follow:
    "Carry it out, until the step is `done`. It shares its folder with the WDs before it, so begin only when they have finished.",
};

/** Writes a WD's marker, and gives the call that sends a sub-agent to it. */
export async function handOut(
  ctx: Context,
  group: Group,
  wd: Wd,
  at: Located,
  job: keyof typeof jobs,
): Promise<Call> {
  const { slug, goal } = group;
  const { root } = at.ctx;
  await handOver(at.ctx, at.ref, currentMode(ctx));
  await beginMarker(ctx, group, wd.id);
  const assignment = assignmentOf(ctx, group, wd, at);
  const { id, session, state } = readRequest(root, at.ref);
  const there = (command: string): string => `\`${command} ${commandLine("--project", root)}\``;
  const escalate = workCommand(
    "dispatch",
    "fail",
    slug,
    wd.id,
    "--reason",
    "escalation:confirmation <the question>",
  );
  const toolCall = agentCall(`${job === "plan" ? "Plan" : "Implement"} ${wd.id} of ${slug}`, [
    `You have the work definition ${wd.id}, "${wd.title}", of the group ${slug}${goal && ` (${goal})`}. ${jobs[job]}`,
    "",
    `Project: ${root} (work only there)`,
    assignment.install && `It is a new worktree, so run \`${assignment.install}\` there first.`,
    `Request: ${id}`,
    `Type: ${state.type}`,
    `Session: ${session.id}`,
    `Mode: ${state.work?.mode ?? "assisted"}`,
    `Read: ${relativePath(root, `${group.root}/${wd.path}`)}`,
    "",
    `Run ${there(job === "follow" ? workCommand("start", slug, wd.id) : printAction(actions.next(id)))}. It prints a step: what to do, the files to write, and the command to run next. Each such command prints the next step, or why it refuses.`,
    "",
    "You are a sub-agent. Do not set presence, start a workspace, commit, merge, waive a gate or ask the user.",
    `Never add --confirm. Where a step needs it, or you need any other decision, run ${there(escalate)} and stop.`,
    "End with a few lines on what you did, and any commit and merge commands that peaks printed.",
  ]);
  return { assignment, toolCall };
}

export function handedOut(each: readonly Call[]): HandedOut {
  return {
    dispatched: each.map(({ assignment }) => assignment),
    toolCalls: each.map(({ toolCall }) => toolCall),
  };
}
