import type { Action } from "../action.js";
import { wrap } from "./width.js";

/** Something the user may choose. Nothing runs until they do. */
export interface Option<Command = Action> {
  id: string;
  label: string;
  /** Runs as printed. Absent when the choice is to do nothing. */
  command?: Command | null;
  recommended: boolean;
}

/** A label with a text or a list. A row with nothing to say is left out. */
export type Row = [
  label: string,
  value: string | readonly (string | Action)[] | false | null | undefined,
];

export interface Briefing {
  title: string;
  rows: Row[];
  options?: readonly Option<Action | string>[];
}

const WIDTH = 80;
const LABEL_WIDTH = 12;
const MAX_LINES_A_ROW = 6;

function rowLines([label, value]: Row, maxLines: number): string[] {
  const width = WIDTH - LABEL_WIDTH;
  const items = typeof value === "string" ? [value] : (value || []).map(String);
  const shown = items.length > maxLines ? items.slice(0, Math.max(1, maxLines - 1)) : items;
  const share = Math.min(3, Math.floor(maxLines / Math.max(1, items.length)) || 1);
  const lines = shown.flatMap((item) => wrap(item, width, share));
  const omitted = items.length - shown.length;
  if (omitted > 0 && maxLines > 1) lines.push(`and ${omitted} more`);
  else if (omitted > 0) lines[0] = `${wrap(items[0] ?? "", width - 8, 1)[0]} (+${omitted})`;
  return lines.map((line, index) => `  ${index === 0 ? label : ""}`.padEnd(LABEL_WIDTH) + line);
}

function optionLines(
  { label, command, recommended }: Option<Action | string>,
  index: number,
): string[] {
  const mark = recommended ? " (recommended)" : "";
  const line = `  ${index + 1}. ${wrap(label, WIDTH - 5 - mark.length, 1)[0]}${mark}`;
  // A command is never cut or wrapped, as it must run as printed.
  return command ? [line, `     ${command}`] : [line];
}

/** Lays a briefing out in 80 columns, shortening its longest rows until it fits `maxLines`. */
export function layoutBriefing({ title, rows, options = [] }: Briefing, maxLines = 26): string[] {
  const choices = options.length > 0 ? ["", ...options.flatMap(optionLines)] : [];
  for (let perRow = MAX_LINES_A_ROW; ; perRow--) {
    const body = rows.flatMap((row) => rowLines(row, perRow));
    const lines = [...wrap(title, WIDTH, 2), ...body, ...choices];
    if (lines.length <= maxLines || perRow === 1) return lines;
  }
}
