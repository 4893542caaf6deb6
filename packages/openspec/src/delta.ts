import type { Line } from "@peaks/text";
import { parseLines } from "@peaks/text";
import { blocks, SECTION, source, specLines, titleOf, upTo } from "./outline.js";
import type { Requirement } from "./requirement.js";
import { cleanName, parseRequirements, REQUIREMENT } from "./requirement.js";

export interface Named {
  name: string;
  line: number;
}

/** What one `spec.md` of a change does to a capability. */
export interface Delta {
  purpose: string | undefined;
  added: Requirement[];
  modified: Requirement[];
  removed: Named[];
  renamed: { from: Named; to: Named }[];
  /** Whether it has any of the four delta sections, even an empty one. */
  hasSections: boolean;
  /** FROM lines with no TO, and the reverse. */
  halfRenames: Named[];
  /** Requirements outside the delta sections. */
  strays: Named[];
}

const DELTA_SECTION = /^(?:added|modified|removed|renamed) requirements$/;

/** The requirement that a line names after `lead`, with or without backticks. */
function mention({ text, number }: Line, lead: RegExp): Named | undefined {
  const rest = text.trim().replace(lead, "");
  const name = lead.test(text.trim()) && /^`?###\s*Requirement:(.+)/.exec(rest)?.[1];
  return name ? { name: cleanName(name.replace(/`$/, "")), line: number } : undefined;
}

function parseRenames(sections: Line[][]): Pick<Delta, "renamed" | "halfRenames"> {
  const renamed: Delta["renamed"] = [];
  const halfRenames: Named[] = [];
  for (const lines of sections) {
    let waiting: Named | undefined;
    for (const line of lines) {
      const from = mention(line, /^[-*+]?\s*FROM:\s*/);
      const to = mention(line, /^[-*+]?\s*TO:\s*/);
      if (!from && !to) continue;
      const half = waiting ?? to;
      if (waiting && to) renamed.push({ from: waiting, to });
      else if (half) halfRenames.push(half);
      waiting = from;
    }
    if (waiting) halfRenames.push(waiting);
  }
  return { renamed, halfRenames };
}

export function parseDelta(document: string): Delta {
  const lines = specLines(document);
  const sections = blocks(lines, SECTION);
  const under = (title: string): Line[][] =>
    sections.filter(({ head }) => titleOf(head) === title).map(({ body }) => body);
  const others = sections.filter(({ head }) => !DELTA_SECTION.test(titleOf(head)));
  // The Purpose is the one place where OpenSpec heeds comments.
  const visible = parseLines(document);
  const purpose =
    sections.find(({ head }) => titleOf(head) === "purpose" && visible[head.number - 1]?.text)
      ?.body ?? [];
  return {
    purpose: purpose.some((line) => line.text.trim()) ? source(purpose).trim() : undefined,
    added: under("added requirements").flatMap(parseRequirements),
    modified: under("modified requirements").flatMap(parseRequirements),
    removed: under("removed requirements")
      .flat()
      .flatMap((line): Named[] | Named =>
        REQUIREMENT.test(line.text)
          ? parseRequirements([line])
          : (mention(line, /^[-*+]\s*/) ?? []),
      ),
    ...parseRenames(under("renamed requirements")),
    hasSections: others.length < sections.length,
    strays: [upTo(lines, SECTION), ...others.map(({ body }) => body)].flatMap(parseRequirements),
  };
}

export function isEmpty({ added, modified, removed, renamed }: Delta): boolean {
  return [added, modified, removed, renamed].every((entries) => entries.length === 0);
}
