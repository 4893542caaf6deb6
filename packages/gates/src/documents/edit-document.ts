import { editLine, insertAfter, oneLine, parseHeading, redact } from "@peaks/text";
import { parseDocument, type RequestDocument } from "./document.js";
import type { RequestType, Role, State } from "./vocabulary.js";

export interface DocumentEdit {
  at: string;
  state?: State;
  type?: RequestType;
  note?: string;
  /** Starts a repair round: the state goes in a new Status block, and the old one stays. */
  newRound?: boolean;
}

/** All that stands before a value: up to the first colon outside a comment, and any marks after it. */
const KEY = /^(?:<!--.*?-->|[^:：])*[:：][\s*_`"']*/;
const NAME = /^[a-z]+(?:[-_ ][a-z]+)*/i;
const TIME = /^[\w:.+-]*(?: \d[\d:.+-]*)?/;

/** Swaps the value of a `key: value` line, keeping its bullet, bold, backticks and any remark. */
function setValue(text: string, line: number, value: string, old: RegExp): string {
  return editLine(text, line, (raw) => {
    const key = KEY.exec(raw)?.[0] ?? raw;
    return key + raw.slice(key.length).replace(old, () => value);
  });
}

/** The last line of data in the section that holds the state line. */
function endOfStatus({ lines, places }: RequestDocument): number {
  const from = places.state ?? lines.length;
  const rest = lines.slice(from);
  const next = rest.findIndex((line) => parseHeading(line));
  const block = next < 0 ? rest : rest.slice(0, next);
  // A line that opens a comment would swallow whatever is put below it.
  const safe = [lines[from - 1], ...block].findLast(
    (line) => line?.text && !/<!--(?!.*-->)/.test(line.raw),
  );
  return safe?.number ?? from - 1;
}

/** Changes a request document's state or type and adds a note. Every other byte stays. */
export function editDocument(role: Role, original: string, edit: DocumentEdit): string {
  const document = parseDocument(role, original);
  const { places } = document;
  const { at, state, type, note, newRound } = edit;
  const added = note ? [`- transition note (${at}): ${oneLine(redact(note))}`] : [];
  let text = original;
  // A document that has lost its state line gets a new block too.
  if (newRound || (state && !places.state)) {
    added.unshift("", "## Status", "", `- last update: ${at}`, `- state: ${state}`);
  } else {
    if (state && places.state) text = setValue(text, places.state, state, NAME);
    if (places.lastUpdate) text = setValue(text, places.lastUpdate, at, TIME);
    else added.unshift(`- last update: ${at}`);
  }
  if (type && places.type) text = setValue(text, places.type, type, NAME);
  text = insertAfter(text, endOfStatus(document), added);
  return type && !places.type
    ? insertAfter(text, places.heading ?? 1, ["", `- type: ${type}`])
    : text;
}
