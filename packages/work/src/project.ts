import { dispatchFolder } from "@peaks/requests";
import { briefing, type Resume, type ResumeQuery, resumeReport } from "@peaks/resume";
import type { Context, Report } from "@peaks/runtime-fs";
import { exists, layout, mainCheckout, orAbsent } from "@peaks/runtime-fs";
import { currentSession } from "@peaks/session";
import type { SprintSummary } from "@peaks/sprint";
import { cut } from "@peaks/text";
import type { Unreported } from "./dispatch/batch.js";
import type { GroupOverview } from "./group.js";

const MAX_GROUPS = 10;

/** All of a project's open work. The code for each part loads only in a project that has it. */
export interface ProjectResume extends Resume {
  /** `tally` is the counts in a few characters, or `null` once every WD is complete. */
  work?: (GroupOverview & { tally: string | null })[];
  /** How many groups `work` leaves out. `peaks work resume --all` lists them. */
  omittedWork?: number;
  /** Sub-agents that were sent off and never reported. */
  dispatches?: Unreported[];
  sprint?: SprintSummary;
}

/** The request's briefing, with the project's groups, sub-agents and sprint added. */
export async function resumeProject(
  ctx: Context,
  query?: ResumeQuery,
): Promise<Report<ProjectResume>> {
  const { root } = ctx;
  const { data: request, warnings = [], nextActions } = await resumeReport(ctx, query);
  const data: ProjectResume = { ...request };
  if (exists(root, layout.work) || exists(mainCheckout(root), layout.work)) {
    const { readGroups } = await import("./read.js");
    const { isFinished, overviews, someWarnings, tally } = await import("./group.js");
    const groups = await readGroups(root);
    warnings.push(...groups.flatMap(someWarnings).slice(0, 2));
    const { items, omitted } = cut(overviews(groups), MAX_GROUPS);
    data.work = items.map((group) => ({
      ...group,
      tally: isFinished(group.summary) ? null : tally(group.summary),
    }));
    data.omittedWork = omitted || undefined;
    if (request.requestId || request.others.length > 0)
      Object.assign(data, (await import("./rivals.js")).withRivals(ctx, request));
    // What can be done here comes before what a teammate has taken over.
    const own = data.others.find(({ takenBy, worktree }) => !takenBy && !worktree);
    if (data.takenBy && own && !query?.rid && !query?.checkpoint)
      return resumeProject(ctx, { ...query, rid: own.requestId });
  }
  const session = orAbsent(() => currentSession(ctx, data.sessionId ?? undefined));
  if (session && exists(root, dispatchFolder(session))) {
    const dispatches = (await import("./dispatch/batch.js")).unreported(root, session, warnings);
    if (dispatches.length > 0) data.dispatches = dispatches;
  }
  if (exists(root, layout.sprint)) {
    const report = (await import("@peaks/sprint")).sprintSummary(ctx);
    warnings.push(...(report?.warnings ?? []));
    data.sprint = report?.data;
  }
  return { data, warnings, nextActions };
}

export function projectBriefing(resume: ProjectResume, now: Date, maxLines?: number): string[] {
  const { work = [], dispatches = [], sprint } = resume;
  const nodes = dispatches.map(({ node }) => node).join(", ");
  return briefing(resume, now, maxLines, [
    ["Groups", work.flatMap(({ command, tally }) => (tally ? `${command} (${tally})` : []))],
    ["No report", dispatches[0] && [`sub-agents ${nodes}`, dispatches[0].command]],
    ["Sprint", sprint && [sprint.text, sprint.command]],
  ]);
}
