import { standingRules } from "@peaks/memory";
import type { Context } from "@peaks/runtime-fs";
import { type ProjectResume, projectBriefing, resumeProject } from "@peaks/work";
import { next } from "@peaks/workflow";
import { stepLines } from "./unfinished.js";
import type { Window } from "./window.js";

const MAX_CHARACTERS = 5800;
const RULES_HEADING = "\n\nThis project's standing rules, from .peaks/memory:\n";
const UNDECIDED =
  'The user has not yet chosen whether to resume in this window. The work waits for their word, even after a plain "continue"; the peaks-resume skill covers the choice.';

function hasRequest({ kind }: ProjectResume): boolean {
  return kind !== "fresh" && kind !== "complete";
}

function hasOpenWork(resume: ProjectResume): boolean {
  const { others, work = [], sprint } = resume;
  const pausedSprint = sprint !== undefined && sprint.coherence !== "not-paused";
  return hasRequest(resume) || others.length > 0 || work.some(({ tally }) => tally) || pausedSprint;
}

function forNewWindow(ctx: Context, resume: ProjectResume): string[] {
  const { requestId, step } = resume;
  const lead =
    hasRequest(resume) && step
      ? `the next step of the open request ${requestId} is ${step}.`
      : "this project has open work, and the next step is: peaks resume";
  return [`peaks: ${lead}`, UNDECIDED, "", ...projectBriefing(resume, ctx.now())];
}

async function forSameWindow(ctx: Context, resume: ProjectResume, own: Window): Promise<string[]> {
  const rid = resume.requestId ?? undefined;
  const { data } = await next(ctx, { rid, sessionId: own.session.id });
  const mode = own.record.mode ? ` in ${own.record.mode} mode` : "";
  return [
    ...stepLines(data),
    `This window was already at work on it${mode}, and the work simply goes on.`,
    "",
    ...projectBriefing({ ...resume, options: [], stoppedAt: undefined }, ctx.now()),
  ];
}

/** The open work and the standing rules. `window` is given if its conversation is going on. */
export async function workContext(ctx: Context, window?: Window): Promise<string | undefined> {
  const { data, warnings = [] } = await resumeProject(ctx);
  if (!hasOpenWork(data)) return undefined;
  const own = hasRequest(data) && data.sessionId === window?.session.id;
  const goesOn = window && own && data.kind !== "damaged" && !data.paused;
  const lines = goesOn ? await forSameWindow(ctx, data, window) : forNewWindow(ctx, data);
  const cautions = warnings.slice(0, 4).map((warning) => `warning: ${warning.slice(0, 300)}`);
  const work = [...lines, ...cautions].join("\n").slice(0, MAX_CHARACTERS);
  const rules = standingRules(ctx, MAX_CHARACTERS - work.length - RULES_HEADING.length);
  return rules ? work + RULES_HEADING + rules : work;
}
