import type { Resume, ResumeQuery } from "@peaks/resume";
import { briefing, resumeReport } from "@peaks/resume";
import type { Context, Report } from "@peaks/runtime-fs";
import { exists, layout } from "@peaks/runtime-fs";
import type { SprintSummary } from "@peaks/sprint";
import type { Delegated } from "./delegated.js";
import { delegatedRows, readDelegated } from "./delegated.js";

/** All of a project's open work. The code for groups and sprints loads only where they are used. */
export interface ProjectResume extends Resume, Delegated {
  sprint?: SprintSummary;
}

async function readSprint(ctx: Context, warnings: string[]): Promise<SprintSummary | undefined> {
  if (!exists(ctx.root, layout.sprint)) return undefined;
  const report = (await import("@peaks/sprint")).sprintSummary(ctx);
  warnings.push(...(report?.warnings ?? []));
  return report?.data;
}

/** The request's briefing, with the project's groups, sub-agents and sprint added. */
export async function resumeProject(
  ctx: Context,
  query?: ResumeQuery,
): Promise<Report<ProjectResume>> {
  const { data, warnings = [], nextActions } = await resumeReport(ctx, query);
  const delegated = await readDelegated(ctx, data.sessionId, warnings);
  const sprint = await readSprint(ctx, warnings);
  return { data: { ...data, ...delegated, sprint }, warnings, nextActions };
}

export function projectBriefing(resume: ProjectResume, now: Date, maxLines?: number): string[] {
  const { sprint } = resume;
  return briefing(resume, now, maxLines, [
    ...delegatedRows(resume),
    ["Sprint", sprint && [sprint.text, sprint.command]],
  ]);
}
