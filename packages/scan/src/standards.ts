import { findChecks, workingFiles } from "@peaks/checks";
import type { Checks, Context, Report } from "@peaks/runtime-fs";
import {
  damagedFile,
  exists,
  readConfig,
  readText,
  resolveInside,
  standardsLayout,
  updateText,
} from "@peaks/runtime-fs";
import type { BlockParts } from "@peaks/text";
import {
  appendLines,
  lineEnding,
  nameSome,
  oneLine,
  redact,
  splitBlock,
  withoutBlock,
} from "@peaks/text";
import { describeItems, describeLegacy, describeLibrary, frameworksAmong } from "./documents.js";
import { breakingNotes } from "./libraries/majors.js";
import type { Profile } from "./stack/profile.js";
import { profileOf } from "./stack/profile.js";
import { surveyProject } from "./survey.js";
import type { ExistingSystem } from "./system/scan.js";
import { existingSystemOf } from "./system/scan.js";

/** What the rules are drawn from. */
export interface RuleSources extends Profile {
  system: ExistingSystem;
  checks: Checks;
}

type Rules = (string | false | null | undefined)[];

/** The rule about something that was found, and none if `found` is empty. */
const about = (found: string | null | undefined, rule: (found: string) => string) =>
  found && rule(found);

const code = (paths: readonly string[]): string => paths.map((path) => `\`${path}\``).join(", ");

function checkRules({ checks }: RuleSources): Rules {
  return [
    about(checks.typecheck, (command) => `Types must pass: \`${command}\``),
    about(checks.lint, (command) => `Lint must pass: \`${command}\``),
    about(checks.test, (command) => `Tests must pass: \`${command}\``) ??
      "No test command was found. Name one under `checks` in `.peaks/config.json`.",
  ];
}

function stackRules({ scan, libraries }: RuleSources): Rules {
  const frameworks = nameSome(frameworksAmong(libraries).map(describeLibrary), 8);
  const conflicts = new Set(scan.conflicts.map(({ message, advice }) => `${message} ${advice}`));
  const usesAntdAlone =
    scan.componentLibraries.some(({ name }) => name === "antd") &&
    !scan.css.some(({ name }) => name === "Tailwind");
  return [
    about(scan.detected.languages[0], (name) => `Most of the code is ${name}.`),
    about(frameworks, (names) => `Write for these versions: ${names}.`),
    scan.frontendOnly && "There is no server here. Mock an API that does not exist yet.",
    about(describeItems(scan.buildTools), (names) => `Build with ${names}.`),
    about(
      describeItems(scan.componentLibraries),
      (names) => `Take components from ${names}. Add no other component library.`,
    ),
    about(describeItems(scan.css), (names) => `Style with ${names}.`),
    usesAntdAlone && "Do not add Tailwind: its preflight resets antd's styles.",
    about(describeItems(scan.state), (names) => `Keep shared state in ${names}.`),
    about(describeItems(scan.routing), (names) => `Route with ${names}.`),
    about(describeItems(scan.dataFetching), (names) => `Fetch data with ${names}.`),
    ...[...conflicts].slice(0, 5),
  ];
}

function conventionRules({ system: { conventions, visualTokens } }: RuleSources): Rules {
  const naming = (what: string) => (style: string) =>
    style === "mixed" ? `Name ${what} as their neighbours are named.` : `Name ${what} in ${style}.`;
  const { fileNaming, componentNaming } = conventions;
  return [
    about(fileNaming, naming("files")),
    componentNaming !== fileNaming && about(componentNaming, naming("component files")),
    about(code(conventions.componentFolders), (folders) => `Components go in ${folders}.`),
    about(code(conventions.serviceFolders), (folders) => `Services and API code go in ${folders}.`),
    about(code(conventions.hookFolders), (folders) => `Hooks go in ${folders}.`),
    conventions.testsBesideCode
      ? "Put a test beside the code that it tests."
      : about(code(conventions.testFolders), (folders) => `Tests go in ${folders}.`),
    about(
      code(visualTokens.sources.slice(0, 3)),
      (files) => `Take colours, spacing and type from the tokens in ${files}.`,
    ),
  ];
}

function legacyRules({ scan }: RuleSources): Rules {
  const lead = "Keep these where a module has them, unless the request says otherwise";
  return [about(scan.legacy.map(describeLegacy).join("; "), (patterns) => `${lead}: ${patterns}.`)];
}

const sections: [title: string, rules: (sources: RuleSources) => Rules][] = [
  ["Checks", checkRules],
  ["Stack", stackRules],
  ["Versions", ({ libraries }) => breakingNotes(libraries)],
  ["Conventions", conventionRules],
  ["Legacy patterns", legacyRules],
];

/** The project's rules as Markdown lines. They hold no counts, so most commits leave them as they are. */
function draftRules(sources: RuleSources): string[] {
  const body = sections.flatMap(([title, rulesOf]) => {
    const items = rulesOf(sources).flatMap((rule) => (rule ? `- ${redact(oneLine(rule))}` : []));
    return items.length > 0 ? ["", `## ${title}`, "", ...items] : [];
  });
  return [
    "# Project standards",
    "",
    "`peaks standards update --apply` rewrites this block. Put your own rules outside it.",
    ...body,
  ];
}

const { rules: rulesFile, pointers: pointerFiles, marker } = standardsLayout;
const START = `<!-- ${marker}:start -->`;
const END = `<!-- ${marker}:end -->`;

function partsOf(path: string, text: string): BlockParts | undefined {
  const parts = splitBlock(text, marker);
  if (typeof parts !== "number") return parts;
  throw damagedFile(path, `it must have one ${START} line and then one ${END} line.`, parts);
}

/** The lines between the markers, if the document has them. */
export function readBlock(path: string, text: string): string[] | undefined {
  return partsOf(path, text)
    ?.body.split(/\r\n|\n|\r/)
    .slice(0, -1);
}

/** The document with these lines between the markers, which are added at its end if it has none. */
export function writeBlock(path: string, text: string, lines: readonly string[]): string {
  const parts = partsOf(path, text);
  if (parts) {
    const body = lines.map((line) => line + lineEnding(parts.start)).join("");
    return parts.before + parts.start + body + parts.end + parts.after;
  }
  const written = appendLines(text, [...(text === "" ? [] : [""]), START, ...lines, END]);
  if (splitBlock(written, marker)) return written;
  throw damagedFile(path, "it ends inside a code fence. Close the fence.");
}

export interface PlannedWrite {
  path: string;
  /** `append` adds the block to a file that people wrote, and `update` rewrites the block. */
  action: "create" | "append" | "update";
  /** The lines that go, each after a `-`, and those that come, each after a `+`. */
  diff: string;
}

const IMPORT = "@AGENTS.md";

function pointer(root: string, path: string): string[] {
  const line = `Before changing code, read this project's standards in \`${rulesFile}\`.`;
  if (path !== "CLAUDE.md") return [line];
  // Claude Code reads AGENTS.md only while there is no CLAUDE.md, so a new one has to import it.
  const own = readText(root, path);
  const imports =
    own === undefined
      ? withoutBlock(readText(root, "AGENTS.md") ?? "", marker) !== ""
      : readBlock(path, own)?.includes(IMPORT);
  return imports ? [line, "", IMPORT] : [line];
}

function difference(before: readonly string[], after: readonly string[]): string {
  const only = (sign: string, lines: readonly string[], others: readonly string[]): string[] =>
    lines.filter((line) => line && !others.includes(line)).map((line) => `${sign} ${line}`);
  return [...only("-", before, after), ...only("+", after, before)].join("\n");
}

/** The files whose block differs from what it should hold. Any that is damaged stops them all. */
function planWrites(root: string, rules: string[]): (PlannedWrite & { lines: string[] })[] {
  // CLAUDE.md is often a link to AGENTS.md, and one file gets one block.
  const places = pointerFiles.map((path) => resolveInside(root, path));
  const pointers = pointerFiles.filter((_, index) => places.indexOf(places[index] ?? "") === index);
  const wanted = [
    { path: rulesFile, lines: rules },
    ...pointers.map((path) => ({ path, lines: pointer(root, path) })),
  ];
  return wanted.flatMap(({ path, lines }) => {
    const text = readText(root, path) ?? "";
    if (writeBlock(path, text, lines) === text) return [];
    const old = readBlock(path, text);
    const action = old ? "update" : exists(root, path) ? "append" : "create";
    return { path, action, diff: difference(old ?? [], lines), lines } as const;
  });
}

export interface Standards {
  /** Empty when the standards are up to date. */
  plannedWrites: PlannedWrite[];
  writtenFiles: string[];
}

/** Brings the project's standards in line with its scan. Without `apply` it only says how. */
export async function syncStandards(
  ctx: Context,
  { apply }: { apply?: boolean } = {},
): Promise<Report<Standards>> {
  const survey = surveyProject(ctx);
  const profile = profileOf(survey);
  const checks = findChecks(workingFiles(ctx.root), readConfig(ctx.root));
  const rules = draftRules({ ...profile, system: existingSystemOf(survey), checks });
  const plans = planWrites(ctx.root, rules);
  const writtenFiles: string[] = [];
  for (const { path, lines } of apply ? plans : []) {
    const wrote = await updateText(ctx.root, path, (text = "") => writeBlock(path, text, lines));
    if (wrote) writtenFiles.push(path);
  }
  return {
    data: { plannedWrites: plans.map(({ lines: _, ...planned }) => planned), writtenFiles },
    warnings: profile.warnings,
  };
}
