import type { Context, Report } from "@peaks/runtime-fs";
import { action } from "@peaks/text";
import { groupByKind, type Note, ofKind } from "./note.js";
import { bodyOf, readStore } from "./store.js";

export const DEFAULT_BUDGET_TOKENS = 2000;

const BYTES_A_TOKEN = 4;
/** The envelope's own keys, and the digits of `omitted`. */
const ENVELOPE_BYTES = 100;

const jsonBytes = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** The leading items, as `view` shows them, that fit in `tokens` together with the `rest` of a reply. */
export function withinBudget<T, View>(
  items: readonly T[],
  view: (item: T) => View,
  tokens: number,
  rest: object,
): View[] {
  const shown: View[] = [];
  let left = tokens * BYTES_A_TOKEN - ENVELOPE_BYTES - jsonBytes(rest);
  for (const item of items) {
    const one = view(item);
    left -= jsonBytes(one) + 1;
    if (left < 0) break;
    shown.push(one);
  }
  return shown;
}

const SUMMARY_LENGTH = 160;

/** Text on one line of at most `length` characters. */
export function shorten(text: string, length = SUMMARY_LENGTH): string {
  const start = text.slice(0, length * 4);
  const letters = [...start.replace(/\s+/g, " ").trim()];
  if (letters.length <= length && start === text) return letters.join("");
  const kept = letters.slice(0, length - 1).join("");
  return `${kept.trimEnd()}…`;
}

/** How the note opens, past any headings. */
export function summaryOf(note: Note): string {
  if (note.description !== undefined) return shorten(note.description);
  const opening = bodyOf(note).slice(0, 2000);
  return shorten(opening.replace(/^#{1,6} .*/gm, "").trim());
}

/** What every list says about a note. */
export type Label = Pick<Note, "name" | "title" | "kind">;

export function labelOf({ name, title, kind }: Note): Label {
  return { name, title: shorten(title), kind };
}

export interface ListOptions {
  kind?: string;
  /** Every note with its body, whatever the budget. */
  full?: boolean;
  /** In tokens. */
  budget?: number;
}

export interface Listing {
  total: number;
  byKind: Record<string, number>;
  memories: (Label & { summary: string; body?: string })[];
  omitted: number;
}

const summarize = (note: Note) => ({ ...labelOf(note), summary: summaryOf(note) });

/** The notes by kind, rules first, as many as the budget allows. */
export function listMemories({ root }: Context, options: ListOptions = {}): Report<Listing> {
  const { kind, full, budget = DEFAULT_BUDGET_TOKENS } = options;
  const { notes: all, warnings } = readStore(root);
  const notes = ofKind(all, kind);
  const groups = [...groupByKind(notes)].filter(([, group]) => group.length > 0);
  const ordered = groups.flatMap(([, group]) => group);
  const byKind = Object.fromEntries(groups.map(([name, group]) => [name, group.length]));
  const counts = { total: notes.length, byKind };
  const filter = kind ? ["--kind", kind] : [];
  const rest = [action("peaks project memories", ...filter, "--full")];
  const memories = full
    ? ordered.map((note) => ({ ...summarize(note), title: note.title, body: bodyOf(note) }))
    : withinBudget(ordered, summarize, budget, { counts, warnings, rest });
  const omitted = notes.length - memories.length;
  return { data: { ...counts, memories, omitted }, warnings, nextActions: omitted > 0 ? rest : [] };
}

const standingKinds = ["rule", "convention", "feedback"];

/** The rules, conventions and feedback as a Markdown list of at most `maxCharacters`, or "". */
export function standingRules({ root }: Context, maxCharacters: number): string {
  const groups = groupByKind(readStore(root).notes);
  const lines = standingKinds
    .flatMap((kind) => groups.get(kind) ?? [])
    .map(summarize)
    .map(({ title, summary }) => `- ${title}${summary && `: ${summary}`}`);
  if (lines.join("\n").length <= maxCharacters) return lines.join("\n");
  const more = (amount: number): string => `${amount} more are listed by: peaks project memories`;
  let left = maxCharacters - more(lines.length).length;
  if (left < 0) return "";
  const shown = lines.filter((line) => {
    left -= line.length + 1;
    return left >= 0;
  });
  return [...shown, more(lines.length - shown.length)].join("\n");
}
