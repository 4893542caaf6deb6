import type { Field, Heading, Line } from "@peaks/text";
import { fields, hasTitle, headings, normalize, parseItem, parseLines, plain } from "@peaks/text";
import { type RequestType, type Role, requestTypes, type State, statesOf } from "./vocabulary.js";

export interface Note {
  at: string;
  text: string;
}

/** One role's document of a request. */
export interface RequestDocument {
  role: Role;
  lines: Line[];
  /** The request id in its heading. */
  headingId?: string;
  title?: string;
  type?: RequestType;
  /** Absent only in a damaged document. */
  state?: State;
  created?: string;
  lastUpdate?: string;
  notes: Note[];
  damage?: { line: number; reason: string };
  /** The lines that an edit rewrites. */
  places: { heading?: number; type?: number; state?: number; lastUpdate?: number };
}

/** Where a remark after a value begins. */
const REMARK = /[(（,，;；。]|\s[-—–#]/;
/** `transition note (time):`, with any bold or backticks, and perhaps with no time. */
const NOTE_HEAD = /^[*`]*transition note[*`]*(?: ?[(（]([^)）]*)[)）])?[*`]* ?[:：][*`]*/i;
/** `RD Request add-login`, with any title after the id. */
const HEADING = /^\w+ request:? +(\S+?)(?:$|[:：]| [-—–(])/i;

/** An enum value as people type it: in any case, and perhaps with a remark after it. */
function word(field: Field | undefined): string {
  const value = normalize((field?.value ?? "").split(REMARK)[0] ?? "");
  return plain(value.replace(/\.$/, "").replace(/^["']|["']$/g, "")).replace(/[ _]/g, "-");
}

function readNote(line: Line): Note | [] {
  if (!/transition note/i.test(line.text)) return [];
  const text = parseItem(line)?.text ?? line.text.trim();
  const [head, at = ""] = NOTE_HEAD.exec(text) ?? [];
  return head ? { at, text: text.slice(head.length).trim() } : [];
}

/** The last state line. Prose such as `State: kept in Redux` in a later section is not one. */
function stateField(all: Field[], titles: Heading[], role: Role): Field | undefined {
  const candidates = all.filter(({ key }) => key === "state");
  const inStatus = (field: Field): boolean => {
    const heading = titles.findLast(({ line, level }) => line < field.line && level <= 2);
    return heading !== undefined && hasTitle(heading, "status");
  };
  const isState = (field: Field): boolean => statesOf(role).some((state) => state === word(field));
  return candidates.findLast((field) => isState(field) || inStatus(field)) ?? candidates.at(-1);
}

export function parseDocument(role: Role, text: string): RequestDocument {
  const lines = parseLines(text);
  const [all, titles] = [fields(lines), headings(lines)];
  const bodyStart = titles.find(({ level }) => level > 1)?.line ?? Number.POSITIVE_INFINITY;
  const header = (key: string): Field | undefined =>
    all.find((field) => field.key === key && field.line < bodyStart);
  const [typeAt, stateAt] = [header("type"), stateField(all, titles, role)];
  const updateAt = all.findLast(({ key }) => key === "last update");
  const type = requestTypes.find((name) => name === word(typeAt));
  const state = statesOf(role).find((name) => name === word(stateAt));

  const findDamage = (): RequestDocument["damage"] => {
    const unknown = (field: Field, known: readonly string[]) => ({
      line: field.line,
      reason: `"${field.value.slice(0, 40)}" is not a ${field.key}. Use one of ${known.join(", ")}.`,
    });
    if (!stateAt) {
      return {
        line: lines.length,
        reason: 'it has no state line, such as "- state: draft" under "## Status".',
      };
    }
    if (!state) return unknown(stateAt, statesOf(role));
    return typeAt && !type ? unknown(typeAt, requestTypes) : undefined;
  };

  const headingId = HEADING.exec(plain(titles[0]?.title ?? ""))?.[1];
  const title = header("title");
  return {
    role,
    lines,
    headingId: headingId && plain(headingId),
    // A title keeps the backticks and stars at its ends.
    title: (title && /title: (.*)/.exec(lines[title.line - 1]?.text ?? "")?.[1]) || title?.value,
    type,
    state,
    created: all.find(({ key }) => key === "created")?.value,
    lastUpdate: updateAt?.value,
    notes: lines.flatMap(readNote),
    damage: findDamage(),
    places: {
      heading: titles[0]?.line,
      type: typeAt?.line,
      state: stateAt?.line,
      lastUpdate: updateAt?.line,
    },
  };
}
