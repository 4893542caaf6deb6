/** The usual kinds, in the order that they are listed. A note may have a kind of its own. */
export const kinds: readonly string[] = [
  "rule",
  "convention",
  "decision",
  "feedback",
  "lesson",
  "module",
  "project",
  "reference",
];

export const DEFAULT_KIND = "project";

/** Background, as opposed to what an agent should always keep in mind. */
export function isWarm(kind: string): boolean {
  return kind === "project" || kind === "reference";
}

/** Notes by kind: the usual kinds in their order, then the others by name. Some may be empty. */
export function groupByKind<T extends { kind: string }>(notes: readonly T[]): Map<string, T[]> {
  const own = [...new Set(notes.map(({ kind }) => kind))].sort();
  const groups = new Map<string, T[]>([...kinds, ...own].map((kind) => [kind, []]));
  for (const note of notes) groups.get(note.kind)?.push(note);
  return groups;
}

/** The notes of a kind, in any letter case. With no kind, all of them. */
export function ofKind<T extends { kind: string }>(notes: T[], kind: string | undefined): T[] {
  const wanted = kind?.trim().toLowerCase();
  return wanted ? notes.filter((note) => note.kind === wanted) : notes;
}
