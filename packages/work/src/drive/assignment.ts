import { findSetup, workingFiles } from "@peaks/checks";
import { actions } from "@peaks/gates";
import { readRequest } from "@peaks/requests";
import { PeaksError, readConfig, relativePath, relocatePaths } from "@peaks/runtime-fs";
import { currentMode } from "@peaks/session";
import type { Action } from "@peaks/text";
import { handOver, next, type Step } from "@peaks/workflow";
import { agentCall, type ToolCall } from "../dispatch/prompt.js";
import type { Wd } from "../group.js";
import { beginMarker } from "../jobs/store.js";
import { branchOf, isOwnWorktree, workCommand } from "../place.js";
import { isTaken } from "../team.js";
import type { Drive, Located } from "./drive.js";

/** A WD that has been taken up, and where its work is done. */
export interface Assignment {
  id: string;
  requestId: string;
  /** The project's root in the WD's own worktree, with its branch. */
  worktree?: string;
  branch?: string;
  /** The project's setup, and whether it has been run there. */
  install?: string;
  installed?: boolean;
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

async function assignmentOf({ ctx, group }: Drive, { id }: Wd, at: Located): Promise<Assignment> {
  const [requestId, { root }] = [at.ref.id, at.ctx];
  if (!isOwnWorktree(group, requestId, root)) return { id, requestId };
  const worktree = relativePath(ctx.root, root);
  return {
    id,
    requestId,
    worktree,
    branch: branchOf(requestId),
    install: await findSetup(workingFiles({ ...ctx, root }), readConfig(root)),
  };
}

export async function takenBy(drive: Drive, wd: Wd, at: Located): Promise<Taken> {
  const { step } = (await next(at.ctx, { rid: at.ref.id, sessionId: at.ref.session.id })).data;
  relocatePaths(step, relativePath(drive.ctx.root, at.ctx.root));
  const taken = { ...(await assignmentOf(drive, wd, at)), step };
  if (at.isFresh && taken.install) drive.toSetUp.push({ root: at.ctx.root, assignment: taken });
  return taken;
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
  const assignment = await assignmentOf(drive, wd, at);
  const { id, session, state } = readRequest(root, at.ref);
  const there = (command: Action): string => `\`${command.with("--project", root)}\``;
  const reason = "escalation:confirmation <the question>";
  const escalate = workCommand("dispatch", "fail", slug, wd.id, "--reason", reason);
  const toolCall = agentCall(
    ctx,
    `${errand === "plan" ? "Plan" : "Implement"} ${wd.id} of ${slug}`,
    [
      `You have the work definition ${wd.id}, "${wd.title}", of the group ${slug}${goal && ` (${goal})`}. ${errands[errand]}`,
      "",
      `Project: ${root} (work only there)`,
      state.returned && "It has passed once, and could not land. The step says why.",
      `Request: ${id}`,
      `Type: ${state.type}`,
      `Session: ${session.id}`,
      `Mode: ${state.work?.mode ?? "assisted"}`,
      `Read: ${relativePath(root, `${group.root}/${wd.path}`)}`,
      "",
      `Run ${there(errand === "follow" ? workCommand("start", slug, wd.id) : actions.next(id))}. It prints a step: what to do, the files to write, and the command to run next. Each such command prints the next step, or why it refuses.`,
      "",
      "You are a sub-agent. Do not set presence, start a workspace, commit, merge, waive a gate or ask the user.",
      `Never add --confirm. Where a step needs it, or you need any other decision, run ${there(escalate)} and stop.`,
      "End with a few lines on what you did.",
    ],
  );
  if (at.isFresh && assignment.install) drive.toSetUp.push({ root, assignment, toolCall });
  return { assignment, toolCall };
}

/**
 * Hands out each WD that `take` gives a call for. Only the first can fail the command: after that
 * a WD is claimed, and the caller must get its tool call, so later failures become warnings.
 */
export async function handOutEach(
  { warnings }: Drive,
  wds: readonly Wd[],
  take: (wd: Wd, isFirst: boolean) => Promise<Call | undefined>,
): Promise<HandedOut> {
  const handedOut: HandedOut = { dispatched: [], toolCalls: [] };
  for (const wd of wds) {
    try {
      const call = await take(wd, handedOut.dispatched.length === 0);
      if (!call) continue;
      handedOut.dispatched.push(call.assignment);
      handedOut.toolCalls.push(call.toolCall);
    } catch (error) {
      if ((wd === wds[0] && !isTaken(error)) || !(error instanceof PeaksError)) throw error;
      warnings.push(`${wd.id} was left out: ${error.message}`);
    }
  }
  return handedOut;
}
