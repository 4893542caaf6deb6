import { type Context, type Report, readText, updateText } from "@peaks/runtime-fs";
import { currentSession, openSession, type Session } from "@peaks/session";
import { action, nameSome, oneLine, parseLines, redact, section } from "@peaks/text";
import { isServerFramework, isUiFramework } from "./archetype/frameworks.js";
import { breakingNotes } from "./libraries/majors.js";
import type { Library } from "./libraries/scan.js";
import { type ListOptions, shortener, unique, uniqueBy } from "./lists.js";
import type { StackItem } from "./stack/detect.js";
import { type Legacy, legacySignals } from "./stack/legacy.js";
import { type Profile, type ProjectScan, profileOf } from "./stack/profile.js";
import { type Survey, surveyProject } from "./survey.js";
import { type ExistingSystem, existingSystemOf } from "./system/scan.js";
import { tokenKinds } from "./system/tokens.js";

/** `antd 5`, `Vite 6 (vite.config.ts)`, `in-house @acme/ui 2 (packages/ui/src/index.ts)`. */
function describeItem({ name, package: id, major, config }: StackItem): string {
  // The major of a stylesheet compiler says nothing about how to write for it.
  const shown = name === "Sass" || name === "Less" ? undefined : major || undefined;
  const words = [name, name === "in-house" ? id : undefined, shown, config && `(${config})`];
  return words.filter((word) => word !== undefined).join(" ");
}

export function describeItems(items: readonly StackItem[]): string {
  return nameSome(items.map(describeItem), 8);
}

/** `react 18`. Before 1.0 the major says nothing, so the whole version is given. */
export function describeLibrary({ name, major, version }: Library): string {
  return major === null ? name : `${name} ${major || version}`;
}

export function describeLegacy({ signal }: Legacy): string {
  return legacySignals.find((row) => row.signal === signal)?.pattern ?? signal;
}

/** The UI and server frameworks among these libraries, each major once. */
export function frameworksAmong(libraries: readonly Library[]): Library[] {
  const frameworks = libraries.filter(
    ({ ecosystem, name, scope }) =>
      (isUiFramework(ecosystem, name) && name !== "react-dom") ||
      (isServerFramework(ecosystem, name) && scope === "dependencies"),
  );
  return uniqueBy(frameworks, describeLibrary);
}

/** Each section's items by its title. An item that is empty or `false` is left out. */
type Sections = Record<string, (string | false)[]>;

function render(title: string, sections: Sections): string {
  const blocks = Object.entries(sections).map(([heading, items]) => {
    const lines = items.flatMap((item) => (item ? `- ${oneLine(item)}` : []));
    return `## ${heading}\n\n${lines.join("\n") || "- None found"}\n`;
  });
  return redact([`# ${title}\n`, ...blocks].join("\n"));
}

const labelled = (label: string, text: string | null): string | false =>
  Boolean(text) && `${label}: ${text}`;

function renderProjectScan({ scan, libraries }: Profile): string {
  const conflicts = (wanted: boolean): string[] =>
    scan.conflicts
      .filter(({ kind }) => (kind === "two-component-libraries") === wanted)
      .map(({ path, message, advice }) => `Conflict in \`${path}\`: ${message} ${advice}`);
  const runtime = libraries.filter(({ scope }) => scope === "dependencies");
  const versions = unique([...frameworksAmong(libraries), ...runtime].map(describeLibrary));
  return render("Project scan", {
    Archetype: [
      `Type: ${scan.archetype}`,
      `Confidence: ${scan.confidence}`,
      labelled("Languages", scan.detected.languages.join(", ")),
      ...scan.signals.map(({ name, matched, detail }) => matched && `${name}: ${detail}`),
    ],
    "Project mode": [`Frontend-only: ${scan.frontendOnly}`, `Reason: ${scan.frontendOnlyReason}`],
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
    "Library versions": [nameSome(versions, 25), ...breakingNotes(libraries)],
    "Legacy constraints": scan.legacy.map(({ signal, count }) => `${signal}: ${count}`),
  });
}

/** A system's tokens, conventions and inconsistencies, as the items of three sections. */
export function systemSections(system: ExistingSystem): Sections {
  const { visualTokens, conventions, inconsistencies, omitted } = system;
  const list = (key: string, items: string[]): string =>
    items.join(", ") + (omitted[key] ? ` and ${omitted[key]} more` : "");
  const tokens = tokenKinds.map((kind) => {
    const values = visualTokens[kind].map(({ name, value }) => `${name}: ${value}`);
    return labelled(kind, list(kind, values));
  });
  return {
    "Visual tokens": [...tokens, labelled("sources", list("sources", visualTokens.sources))],
    Conventions: [
      labelled("file names", conventions.fileNaming),
      labelled("component names", conventions.componentNaming),
      labelled("components", list("componentFolders", conventions.componentFolders)),
      labelled("services", list("serviceFolders", conventions.serviceFolders)),
      labelled("hooks", list("hookFolders", conventions.hookFolders)),
      labelled("tests", list("testFolders", conventions.testFolders)),
      conventions.testsBesideCode && "most tests lie beside the code",
    ],
    Inconsistencies: [
      ...inconsistencies,
      Boolean(omitted.inconsistencies) && `and ${omitted.inconsistencies} more`,
    ],
  };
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
  const hasSystem = !["greenfield", "unknown"].includes(profile.scan.archetype);
  // The scan goes last, because it is what marks the work as done.
  if (hasSystem && !readText(root, systemPath(session))?.trim()) {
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
  const applying = action("peaks scan project", "--apply", ...flags);
  return { data, warnings, nextActions: apply || documents.reused ? [] : [applying] };
}
