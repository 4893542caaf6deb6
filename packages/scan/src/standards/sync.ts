import {
  type Context,
  damagedFile,
  exists,
  type Report,
  readText,
  resolveInside,
  standardsLayout,
  updateText,
} from "@peaks/runtime-fs";
import {
  appendLines,
  type BlockParts,
  lineEnding,
  splitBlock,
  uniqueBy,
  withoutBlock,
} from "@peaks/text";
import { profileOf } from "../stack/profile.js";
import { surveyProject } from "../survey.js";
import { existingSystemOf } from "../system/scan.js";
import { draftRules } from "./rules.js";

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
  const pointers = uniqueBy(pointerFiles, (path) => resolveInside(root, path));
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
  const profile = await profileOf(survey);
  const rules = draftRules(profile, existingSystemOf(survey));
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
