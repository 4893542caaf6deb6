import type { Line } from "@peaks/text";
import { listItems, parseHeading, parseLines, section } from "@peaks/text";

export interface Proposal {
  why: string;
  whatChanges: string[];
  acceptanceCriteria: string[];
  outOfScope: string[];
  dependencies: string[];
  risks: string[];
}

function paragraphs(lines: readonly Line[]): string[] {
  const text = lines.map((line) => (parseHeading(line) ? "" : line.text.trim())).join("\n");
  return text.split(/\n{2,}/).flatMap((paragraph) => paragraph.trim().replaceAll("\n", " ") || []);
}

export function parseProposal(document: string): Proposal {
  const lines = parseLines(document);
  /** A section's list items or, where it is prose, its paragraphs. */
  const entries = (...titles: string[]): string[] => {
    const body = section(lines, ...titles) ?? [];
    const items = listItems(body).map(({ text }) => text);
    return items.length > 0 ? items : paragraphs(body).filter((text) => /[^-*+[\]\s]/.test(text));
  };
  return {
    why: paragraphs(section(lines, "Why") ?? []).join("\n\n"),
    whatChanges: entries("What Changes"),
    acceptanceCriteria: entries("Acceptance Criteria", "Acceptance", "Success Criteria"),
    outOfScope: entries("Out of Scope", "Non-goals"),
    dependencies: entries("Dependencies"),
    risks: entries("Risks"),
  };
}
