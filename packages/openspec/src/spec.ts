import type { Line } from "@peaks/text";
import type { Block, Spec } from "./outline.js";
import { blocks, depth, parseSpec, repeats, source, specLines, titleOf, upTo } from "./outline.js";

/** Why a merge could lose or miss part of this spec. */
export function layoutFaults({ before, requirements, after }: Spec): string[] {
  const misplaced =
    /^###\s+Requirement:.|^##\s+(?:ADDED|MODIFIED|REMOVED|RENAMED)\s+Requirements\s*$/i;
  const strays = [...before, ...after].flatMap(({ text }) =>
    misplaced.test(text) ? text.trim() : [],
  );
  return [
    ...strays.map((text) => `"${text}" is out of place: requirements go under "## Requirements"`),
    ...repeats(requirements).map(({ name }) => `"${name}" is there twice`),
  ];
}

const HEADING = /^#{1,6}\s/;

/** The outermost sections in these lines, whatever their level. */
const subsections = (lines: readonly Line[]) => blocks(lines, HEADING, true);

function bodyOf(lines: readonly Line[], title: string): Line[] {
  const start = lines.findIndex((line) => HEADING.test(line.text) && titleOf(line) === title);
  return (start < 0 ? undefined : subsections(lines.slice(start))[0]?.body) ?? [];
}

export function hasPurpose(document: string): boolean {
  return source(bodyOf(specLines(document), "purpose")) !== "";
}

/** Why OpenSpec would not accept this as a main spec. */
export function specFaults(document: string): string[] {
  const spec = parseSpec(document);
  const entries = subsections(bodyOf(specLines(document), "requirements"));
  const isScenario = ({ head, body }: Block): boolean =>
    titleOf(head) !== "" && source(body) !== "";
  const bare = entries.filter(({ body }) => !subsections(body).some(isScenario));
  return [
    ...(hasPurpose(document) ? [] : ['there is no text under "## Purpose"']),
    ...layoutFaults(spec),
    ...(entries.length > 0 ? [] : ['there is nothing under "## Requirements"']),
    ...bare.map(({ head }) => `"${head.text.trim()}" has no scenario`),
    ...spec.requirements
      .filter((each) => !each.statement)
      .map(({ name }) => `"${name}" has no text`),
  ];
}

/** The first line after a scenario's steps that is not one of them. */
function afterSteps(body: readonly Line[]): Line | undefined {
  const step = /^\s*(?:[-*+]|\d{1,9}[.)])\s/;
  const first = body.findIndex(({ text }) => text.trim());
  const gap = body.findIndex(({ raw }, at) => at > first && !raw.trim());
  if (first >= 0 && !step.test(body[first]?.text ?? "")) return body[first];
  return gap < 0 ? undefined : body.slice(gap).find(({ text }) => text.trim());
}

/** Text that is no title, purpose or requirement, and that deleting the spec would take with it. */
export function notesIn({ before, preamble, requirements, after }: Spec): string[] {
  const sections = blocks(before, /^##?\s/);
  const other = sections.flatMap(({ head, body }, index) => {
    if (titleOf(head) === "purpose") return body.filter(({ text }) => /^ {1,3}##?\s/.test(text));
    return index === 0 && depth(head) === 1 ? body : [head];
  });
  const inside = requirements.flatMap((requirement) => [
    ...specLines(requirement.source).filter(
      ({ text }, at) => at > 0 && /^ {0,3}#{1,3}\s|^\s*[|<]/.test(text),
    ),
    ...requirement.scenarios.flatMap(({ body }) => afterSteps(body) ?? []),
  ]);
  const lines = [...upTo(before, /^##?\s/), ...other, ...preamble, ...inside, ...after];
  return lines.flatMap(({ raw }) => raw.trim() || []);
}
