import type { Context, Report } from "@peaks/runtime-fs";
import { readText, updateText } from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import { currentSession, openSession } from "@peaks/session";
import { commandLine, parseLines, section } from "@peaks/text";
import type { ListOptions } from "../lists.js";
import { shortener } from "../lists.js";
import type { Profile, ProjectScan } from "../stack/profile.js";
import { profileOf } from "../stack/profile.js";
import type { Survey } from "../survey.js";
import { surveyProject } from "../survey.js";
import { existingSystemOf } from "../system/scan.js";
import { renderExistingSystem, renderProjectScan } from "./render.js";

export interface ScanDocuments {
  /** The session's `project-scan.md`. */
  path: string;
  /** Whether the session already had it. */
  reused: boolean;
  writtenFiles: string[];
}

const scanPath = ({ dir }: Session): string => `${dir}/rd/project-scan.md`;
const systemPath = ({ dir }: Session): string => `${dir}/system/existing-system.md`;

function isReusable(text: string | undefined): boolean {
  const lines = parseLines(text ?? "");
  return ["Archetype", "Project mode"].every((title) => section(lines, title));
}

function hasExistingSystem({ archetype }: ProjectScan): boolean {
  return archetype !== "greenfield" && archetype !== "unknown";
}

async function write(survey: Survey, profile: Profile, session: Session): Promise<ScanDocuments> {
  const { root } = survey.ctx;
  const writtenFiles: string[] = [];
  // The scan goes last, because it is what marks the work as done.
  if (hasExistingSystem(profile.scan) && !readText(root, systemPath(session))?.trim()) {
    const system = renderExistingSystem(existingSystemOf(survey));
    const path = systemPath(session);
    if (await updateText(root, path, (old) => (old?.trim() ? old : system)))
      writtenFiles.push(path);
  }
  const path = scanPath(session);
  const wrote = await updateText(root, path, (old) => {
    if (isReusable(old)) return undefined;
    // Whatever someone typed into an unfinished scan is kept below the new one.
    return renderProjectScan(profile) + (old?.trim() ? `\n## Earlier notes\n\n${old}` : "");
  });
  return { path, reused: !wrote, writtenFiles: wrote ? [path, ...writtenFiles] : writtenFiles };
}

/** Gives a session its scan documents. If it has a scan, the project is not looked at. */
export async function ensureScanDocuments(
  ctx: Context,
  session: Session,
): Promise<Report<ScanDocuments>> {
  const path = scanPath(session);
  if (isReusable(readText(ctx.root, path)))
    return { data: { path, reused: true, writtenFiles: [] } };
  const survey = surveyProject(ctx);
  const profile = profileOf(survey);
  return { data: await write(survey, profile, session), warnings: profile.warnings };
}

export interface ProjectOptions extends ListOptions {
  /** Write the documents, making a session if there is none. */
  apply?: boolean;
  sessionId?: string;
}

export type ProjectReport = ProjectScan &
  Partial<ScanDocuments> & { omitted: Record<string, number> };

/** The archetype and the stack. With `apply` it also writes the session's scan documents. */
export async function scanProject(
  ctx: Context,
  { apply, sessionId, all }: ProjectOptions = {},
): Promise<Report<ProjectReport>> {
  const known = apply ? undefined : currentSession(ctx, sessionId);
  const survey = surveyProject(ctx);
  const profile = profileOf(survey, { all });
  const { scan, warnings } = profile;
  const documents = apply
    ? await write(survey, profile, (await openSession(ctx, { sessionId })).session)
    : {
        path: known && scanPath(known),
        reused: known !== undefined && isReusable(readText(ctx.root, scanPath(known))),
        writtenFiles: [],
      };
  const lists = shortener(all);
  const data = {
    ...scan,
    componentLibraries: lists.cut("componentLibraries", scan.componentLibraries, 12),
    conflicts: lists.cut("conflicts", scan.conflicts, 5),
    omitted: lists.omitted,
    ...documents,
  };
  const flags = sessionId ? ["--session-id", sessionId] : [];
  const applying = commandLine("peaks", "scan", "project", "--apply", ...flags);
  return { data, warnings, nextActions: apply || documents.reused ? [] : [applying] };
}
