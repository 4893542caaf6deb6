import { type Context, type Report, readText, updateText } from "@peaks/runtime-fs";
import { currentSession, openSession, type Session } from "@peaks/session";
import { action, nameSome, parseLines, section, unique } from "@peaks/text";
import { breakingNotes } from "./libraries/majors.js";
import { type ListOptions, shortener } from "./lists.js";
import { type Profile, type ProjectScan, profileOf } from "./stack/profile.js";
import { type Survey, surveyProject } from "./survey.js";
import { existingSystemOf } from "./system/scan.js";
import { systemSections } from "./system/text.js";
import {
  describeItems,
  describeLibrary,
  labelled,
  PROJECTS_SHOWN,
  projectItems,
  type Sections,
  sectionLines,
} from "./text.js";

function render(title: string, sections: Sections): string {
  return `# ${title}\n${sectionLines(sections).join("\n") || "\nNothing was found."}\n`;
}

const hasSystem = ({ archetype }: ProjectScan): boolean =>
  archetype !== "greenfield" && archetype !== "unknown";

function renderProjectScan({ scan, libraries, sample }: Profile): string {
  const conflicts = (wanted: boolean): string[] =>
    scan.conflicts
      .filter(({ kind }) => (kind === "two-component-libraries") === wanted)
      .map(({ path, message, advice }) => `Conflict in \`${path}\`: ${message} ${advice}`);
  const own = new Set(scan.projects.map(({ name }) => name));
  const runtime = libraries.filter(({ name, scope }) => scope === "dependencies" && !own.has(name));
  return render("Project scan", {
    Archetype: [
      `Type: ${scan.archetype}`,
      `Confidence: ${scan.confidence}`,
      labelled("Languages", scan.detected.languages.join(", ")),
      hasSystem(scan) && "Conventions to follow: `../system/existing-system.md`",
      ...scan.signals.map(({ name, matched, detail }) => matched && `${name}: ${detail}`),
    ],
    "Project mode": [`Frontend-only: ${scan.frontendOnly}`, `Reason: ${scan.frontendOnlyReason}`],
    Projects: projectItems(scan.projects),
    "Build tool": [
      describeItems(scan.buildTools),
      scan.mixedBuild && "Mixed build: check which tool builds a file.",
    ],
    "Component library": [describeItems(scan.componentLibraries), ...conflicts(true)],
    "CSS solution": [describeItems(scan.css), ...conflicts(false)],
    "State management": [
      labelled("State", describeItems(scan.state)),
      labelled("Routing", describeItems(scan.routing)),
      labelled("Data fetching", describeItems(scan.dataFetching)),
    ],
    "Library versions": [
      nameSome(unique(runtime.map(describeLibrary)), 25),
      ...breakingNotes(libraries),
    ],
    "Legacy constraints": [
      ...scan.legacy.map(({ signal, count }) => `${signal}: ${count}`),
      sample && `${sample} files were searched. \`peaks scan project\` searches them all.`,
    ],
  });
}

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

async function write(survey: Survey, profile: Profile, session: Session): Promise<ScanDocuments> {
  const { root } = survey.ctx;
  const writtenFiles: string[] = [];
  // The scan goes last, because it is what marks the work as done.
  if (hasSystem(profile.scan) && !readText(root, systemPath(session))?.trim()) {
    const system = render("Existing system", systemSections(existingSystemOf(survey)));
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

/** A request must start quickly, and this many files show the patterns that a codebase is used to. */
const SAMPLE_AT_START = 500;

/** Gives a session its scan documents. If it has a scan, the project is not looked at. */
export async function ensureScanDocuments(
  ctx: Context,
  session: Session,
  uncommitted?: readonly string[],
): Promise<Report<ScanDocuments>> {
  const path = scanPath(session);
  if (isReusable(readText(ctx.root, path)))
    return { data: { path, reused: true, writtenFiles: [] } };
  const survey = surveyProject(ctx, uncommitted);
  const profile = await profileOf(survey, { limit: SAMPLE_AT_START });
  return { data: await write(survey, profile, session), warnings: profile.warnings };
}

export interface ProjectOptions extends ListOptions {
  /** Write the documents, making a session if there is none. */
  apply?: boolean;
  sessionId?: string;
}

export type ProjectReport = ProjectScan &
  Partial<ScanDocuments> & { omitted: Record<string, number> };

/** The archetype, the projects and the stack. With `apply` it also writes the session's scan documents. */
export async function scanProject(
  ctx: Context,
  { apply, sessionId, all }: ProjectOptions = {},
): Promise<Report<ProjectReport>> {
  const known = apply ? undefined : currentSession(ctx, sessionId);
  const survey = surveyProject(ctx);
  const profile = await profileOf(survey, { all });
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
    projects: lists.cut("projects", scan.projects, PROJECTS_SHOWN),
    componentLibraries: lists.cut("componentLibraries", scan.componentLibraries, 12),
    conflicts: lists.cut("conflicts", scan.conflicts, 5),
    omitted: lists.omitted,
    ...documents,
  };
  const flags = sessionId ? ["--session-id", sessionId] : [];
  const applying = action("peaks scan project", "--apply", ...flags);
  return { data, warnings, nextActions: apply || documents.reused ? [] : [applying] };
}
