import type { Context, Report } from "@peaks/runtime-fs";
import { commandLine } from "@peaks/text";
import { DEFAULT_BUDGET_TOKENS, withinBudget } from "./budget.js";
import { groupByKind, ofKind } from "./kinds.js";
import type { Label, Note } from "./note.js";
import { bodyOf, labelOf, summaryOf } from "./note.js";
import { readStore } from "./store.js";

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
  const rest = [
    commandLine("peaks", "project", "memories", ...(kind ? ["--kind", kind] : []), "--full"),
  ];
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
