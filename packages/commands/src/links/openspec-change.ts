import type { ChangeLink, Problem, StepId } from "@peaks/gates";
import type { PrdContent } from "@peaks/gates/documents";
import * as openspec from "@peaks/openspec";
import type { Request } from "@peaks/requests";
import { type Context, PeaksError } from "@peaks/runtime-fs";
import { type Action, action, count, present } from "@peaks/text";
import type { Addition } from "@peaks/workflow";

/** The PRD that a change, or one section of its tasks, stands for. */
export function prepare(
  ctx: Context,
  changeId: string,
  section: number | undefined,
): { prd: PrdContent; link: ChangeLink } {
  const change = openspec.changeToRd(ctx, changeId).data;
  const { why, whatChanges, acceptance, commitBoundaries } = change;
  const boundary = commitBoundaries.find((each) => each.section === section);
  if (section !== undefined && !boundary) {
    const known = commitBoundaries.map((each) => each.section).join(", ") || "none";
    throw new PeaksError(
      "OPENSPEC_SECTION_NOT_FOUND",
      `${openspec.changeFolder(changeId)}/tasks.md has no section ${section} with tasks (it has: ${known}).`,
      { nextActions: [action("peaks openspec to-rd", changeId)] },
    );
  }
  const work = boundary ? [...boundary.doneItems, ...boundary.todos] : whatChanges;
  const scope = `Carry out the OpenSpec change ${changeId}${boundary ? `, section "${boundary.heading}"` : ""}.`;
  const goals = [scope, why, ...work].filter(Boolean);
  return { prd: { goals, acceptance }, link: { changeId, section } };
}

export function started(ctx: Context, link: ChangeLink): Addition {
  const issues = openspec.readinessIssues(ctx, link.changeId);
  return { data: link, warnings: issues.slice(0, 5).map(openspec.describeIssue) };
}

/** What keeps a change from being ready. Every gate asks, from the first to the verdict. */
export function problems(ctx: Context, { changeId }: ChangeLink): Problem[] {
  return openspec.readinessIssues(ctx, changeId).map(({ path, line, message }) => ({
    code: "PREREQUISITES_MISSING",
    path,
    message: line ? `line ${line}: ${message}` : message,
    key: `openspec:${path}:${message}`,
  }));
}

export function guide({ changeId, section }: ChangeLink, step: StepId): { notes: string[] } {
  const folder = openspec.changeFolder(changeId);
  const part = section === undefined ? "" : ` section ${section} of`;
  const notes: Partial<Record<StepId, string>> = {
    prd: `The PRD is filled in from ${folder}. ${part ? "Keep only the criteria that this section meets." : "Check it."}`,
    implement: `Do${part} ${folder}/tasks.md, and tick each task as you finish it.`,
  };
  return { notes: present(notes[step]) };
}

/** The archive command once a request has passed, and what has to happen before it can run. */
function offer(ctx: Context, { state }: Request): { command: Action; caveat?: string } | undefined {
  const { link, closed } = state;
  if (!link || closed?.outcome !== "passed") return undefined;
  const { changeId } = link;
  if (!openspec.changeIds(ctx.root).includes(changeId)) return undefined;
  const open = openspec.changeToRd(ctx, changeId).data.commitBoundaries.flatMap((it) => it.todos);
  const caveat = `${openspec.changeFolder(changeId)}/tasks.md has ${count(open.length, "open task")} to finish and tick before the archive.`;
  const command = action("peaks openspec archive", changeId, "--apply");
  return { command, caveat: open.length > 0 ? caveat : undefined };
}

export function handoff(ctx: Context, request: Request): string[] {
  const { command, caveat } = offer(ctx, request) ?? {};
  if (!command) return [];
  const lines = [`On the user's word, archive the change: \`${command}\``, caveat];
  return ["## OpenSpec", lines.flatMap((line) => (line ? `- ${line}` : [])).join("\n")];
}

export function ended(ctx: Context, request: Request): Addition {
  const { command, caveat } = offer(ctx, request) ?? {};
  return { nextActions: present(command), warnings: present(caveat) };
}
