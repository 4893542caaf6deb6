import type { Line } from "@peaks/text";
import { blocks, source, specLines, upTo } from "./outline.js";

export interface Scenario {
  name: string;
  body: Line[];
}

export interface Requirement {
  name: string;
  line: number;
  /** The sentences between the header and the first scenario. */
  statement: string;
  scenarios: Scenario[];
  /** The whole block as typed, header included. */
  source: string;
}

export const REQUIREMENT: RegExp = /^###\s*Requirement:(?=.)/i;

/** A name without the `###` that may close a heading. */
export function cleanName(text: string): string {
  return text
    .trim()
    .replace(/[ \t]#+$/, "")
    .trimEnd();
}

/** The form in which two names are the same but for case and spacing. */
export function foldName(name: string): string {
  return name.toLowerCase().replace(/\s+/g, " ");
}

/** Fields such as `**Priority**: high` are the statement only when there is nothing else. */
function statementOf(body: Line[]): string {
  const texts = upTo(body, /^#{1,6}\s/).flatMap((line) => line.text.trim() || []);
  const prose = texts.filter((text) => !/^\*\*[^*]+\*\*:/.test(text));
  return (prose.length > 0 ? prose : texts).join("\n");
}

/** The requirements in the body of one `##` section. */
export function parseRequirements(lines: readonly Line[]): Requirement[] {
  return blocks(lines, REQUIREMENT).map(({ head, body }) => ({
    name: cleanName(head.text.replace(REQUIREMENT, "")),
    line: head.number,
    statement: statementOf(body),
    scenarios: blocks(specLines(source(body)), /^####\s/).map((scenario) => ({
      name: cleanName(scenario.head.text.slice(4)).replace(/^Scenario:\s*/i, ""),
      body: upTo(scenario.body, /^#{1,3}\s/),
    })),
    source: source([head, ...body]),
  }));
}

/** The names of the scenarios that `current` has and `next` lacks. Repeated names count. */
export function droppedScenarios(current: Requirement, next: Requirement): string[] {
  const spare = new Map<string, number>();
  for (const { name } of next.scenarios) spare.set(name, (spare.get(name) ?? 0) + 1);
  return current.scenarios.flatMap(({ name }) => {
    const left = spare.get(name) ?? 0;
    spare.set(name, left - 1);
    return left > 0 ? [] : name;
  });
}
