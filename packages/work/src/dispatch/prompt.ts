import { actions, prdPath, printAction } from "@peaks/gates";
import type { Subject } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { exists } from "@peaks/runtime-fs";
import { currentMode } from "@peaks/session";
import type { Job } from "../jobs/job.js";
import type { BatchRef } from "../jobs/store.js";
import type { Brief } from "./roles.js";
import { briefFor } from "./roles.js";
import type { ToolCall } from "./tool-call.js";
import { agentCall } from "./tool-call.js";

const LIMITS =
  "You are a sub-agent. Do not set presence, start a workspace, advance or transition the request, commit, or ask the user. If you cannot go on, stop and say why. End with a few lines on what you did.";

function filesFor(
  root: string,
  { request }: Subject,
  task: Job,
  brief: Brief,
): Record<"read" | "write", string[]> {
  const { dir, evidence } = request;
  const write = [
    ...(task.role === "prd" ? [prdPath(request)] : []),
    ...evidence
      .filter(({ spec, required }) => required && brief.writes.includes(spec.id))
      .map(({ path }) => path),
    ...(brief.draft ? [`${dir}/${brief.draft}`] : []),
  ];
  const plans = evidence.filter(({ spec, missing }) => spec.step === "plan" && !missing);
  const background = [
    prdPath(request),
    `${dir}/rd/project-scan.md`,
    ...plans.map(({ path }) => path),
  ];
  return { read: background.filter((path) => !write.includes(path) && exists(root, path)), write };
}

function listed(title: string, paths: readonly string[]): string[] {
  return paths.length > 0 ? [title, ...paths.map((path) => `- ${path}`)] : [];
}

/** The call for one task. Its prompt stands alone, as a sub-agent knows nothing of its caller. */
export function toolCallFor(
  ctx: Context,
  { session }: BatchRef,
  task: Job,
  subject?: Subject,
): ToolCall {
  const brief = briefFor(task, task.step);
  const request = subject?.request;
  const files = subject && filesFor(ctx.root, subject, task, brief);
  const hasDiff = request && (task.step === "review" || task.step === "qa");
  return agentCall(`${task.label ?? task.id}${request ? ` for ${request.id}` : ""}`, [
    `Your role is ${task.role}. ${brief.instructions}`,
    task.prompt && `\nTask: ${task.prompt}`,
    "",
    `Project: ${ctx.root} (paths below are relative to it)`,
    request && `Request: ${request.id} (${request.title})`,
    request && `Type: ${request.state.type}`,
    `Session: ${session.id}`,
    `Mode: ${currentMode(ctx) ?? request?.state.work?.mode ?? "assisted"}`,
    ...listed("Read:", files?.read ?? []),
    hasDiff ? `The change: \`${printAction(actions.diff(request.id))}\`` : undefined,
    ...listed("Write, leaving no <placeholder>:", files?.write ?? []),
    "",
    brief.changesCode ? LIMITS : `${LIMITS} Change no source file.`,
  ]);
}
