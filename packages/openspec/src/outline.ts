import { type Line, oneLine, parseItem, parseLines } from "@peaks/text";

/**
 * A spec's lines as OpenSpec reads them. It knows code fences but not HTML comments, so reading
 * specs with `parseLines` would merge something other than what OpenSpec merges.
 */
export function specLines(document: string): Line[] {
  let fence: string | undefined;
  return document
    .replace(/^\uFEFF/, "")
    .split(/\r\n|\n|\r/)
    .map((raw, index) => {
      const marks = /^\s*(`{3,}|~{3,})/.exec(raw)?.[1];
      const fenced = (fence ?? marks) !== undefined;
      if (!fence) fence = marks;
      else if (marks?.startsWith(fence) && marks === raw.trim()) fence = undefined;
      return { number: index + 1, raw, text: fenced ? "" : raw, fenced };
    });
}

export interface Block {
  head: Line;
  body: Line[];
}

/**
 * Cuts lines into blocks, each led by a line that matches. Lines before the first are left out.
 * A deeper heading stays in the open block when `nested` is set: `###` under `##`.
 */
export function blocks(lines: readonly Line[], head: RegExp, nested = false): Block[] {
  const found: Block[] = [];
  for (const line of lines) {
    const open = found.at(-1);
    const isInside = nested && open && depth(line) > depth(open.head);
    if (head.test(line.text) && !isInside) found.push({ head: line, body: [] });
    else open?.body.push(line);
  }
  return found;
}

export const depth = ({ text }: Line): number => text.search(/[^#]/);

/** The lines before the first that matches. */
export function upTo(lines: readonly Line[], end: RegExp): Line[] {
  const index = lines.findIndex((line) => end.test(line.text));
  return lines.slice(0, index < 0 ? undefined : index);
}

/** Lines as they were typed, without the blank end. */
export function source(lines: readonly Line[]): string {
  return lines
    .map((line) => line.raw)
    .join("\n")
    .trimEnd();
}

const SECTION: RegExp = /^##\s/;

/** A heading's title in lower case, which is how OpenSpec compares them. */
export function titleOf({ text }: Line): string {
  return text.replace(/^#+/, "").trim().toLowerCase();
}

export interface Named {
  name: string;
  line: number;
}

/** The entries whose name an earlier one has. */
export function repeats<T extends Named>(entries: readonly T[]): T[] {
  const seen = new Set<string>();
  return entries.filter(({ name }) => seen.has(name) || !seen.add(name));
}

export interface Scenario {
  name: string;
  body: Line[];
}

export interface Requirement extends Named {
  /** The sentences between the header and the first scenario. */
  statement: string;
  scenarios: Scenario[];
  /** The whole block as typed, header included. */
  source: string;
}

const REQUIREMENT: RegExp = /^###\s*Requirement:(?=.)/i;

/** A name without the `###` that may close a heading. */
function cleanName(text: string): string {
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
function parseRequirements(lines: readonly Line[]): Requirement[] {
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

/** A scenario on one line: `Expiry: WHEN a day passes THEN the session ends`. */
export function criterion({ name, body }: Scenario): string[] {
  const steps = parseLines(source(body)).map((line) => parseItem(line)?.text ?? line.text);
  const text = oneLine(steps.join(" ").replace(/\*\*([A-Z]+:?)\*\*/g, "$1"));
  return text ? [`${name}: ${text}`] : [];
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

/** The requirement that a line of the REMOVED section names, as a header or in a list. */
function removedOn(line: Line): Named[] | Named {
  if (REQUIREMENT.test(line.text)) return parseRequirements([line]);
  return mention(line, /^[-*+]\s*/) ?? [];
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
    removed: under("removed requirements").flat().flatMap(removedOn),
    ...parseRenames(under("renamed requirements")),
    hasSections: others.length < sections.length,
    strays: [upTo(lines, SECTION), ...others.map(({ body }) => body)].flatMap(parseRequirements),
  };
}

/** A main spec: its requirements, and the text around them that a merge keeps. */
export interface Spec {
  before: Line[];
  header: string;
  preamble: Line[];
  requirements: Requirement[];
  after: Line[];
}

export function parseSpec(document: string): Spec {
  const lines = specLines(document);
  const before = upTo(lines, /^##\s+Requirements\s*$/i);
  const body = upTo(lines.slice(before.length + 1), SECTION);
  return {
    before,
    header: lines[before.length]?.raw ?? "## Requirements",
    preamble: upTo(body, REQUIREMENT),
    requirements: parseRequirements(body),
    after: lines.slice(before.length + 1 + body.length),
  };
}

/** The text of a spec, with one blank line between its parts and no more anywhere outside a fence. */
export function printSpec({ before, header, preamble, requirements, after }: Spec): string {
  const parts = [source(before), header, source(preamble)];
  const all = [...parts, ...requirements.map((each) => each.source), source(after)];
  const lines = specLines(all.filter(Boolean).join("\n\n"));
  const kept = lines.filter(({ raw, fenced }, at) => raw || fenced || lines[at - 1]?.raw !== "");
  return `${source(kept)}\n`;
}
