import { isDeepStrictEqual } from "node:util";
import { type LedgerEvent, mergeLedgers, stateOf } from "@peaks/gates";
import { sessionDocuments } from "@peaks/requests";
import { hashText } from "@peaks/text";
import type { Document, Parcel } from "./parcel.js";

export interface Merged {
  parcel: Parcel;
  /** Whether both sides have gone on, and where the second version of each document that both edited is. */
  hasDiverged: boolean;
  kept: string[];
}

/** What a look at an unchanged request can record. That is no going on with it. */
const passive = ["observed", "based", "seen", "assigned", "diverged", "sent"];

const lacking = (events: readonly LedgerEvent[], others: readonly LedgerEvent[]): LedgerEvent[] => {
  const known = new Set(others.map(({ id }) => id));
  return events.filter(({ id }) => !known.has(id));
};

/** What was typed into a document. The Status lines of a role's are written from the ledger. */
function typed(path: string, document: Document | undefined): string | undefined {
  if (!path.includes("/requests/")) return document?.text;
  const shown = /^(## Status|- (state|last update|created|transition note)\b.*|)\r?\n/gm;
  return document?.text.replace(shown, "");
}

/** Which side's version of a document stands, given the one that both began from. */
function winnerOf(
  path: string,
  ours?: Document,
  theirs?: Document,
  base?: Document,
): "ours" | "theirs" | "both" {
  // All of a session's requests share these, so the first to arrive stays.
  if (sessionDocuments.includes(path)) return theirs ? "theirs" : "ours";
  for (const textOf of [(each?: Document) => each?.text, (each?: Document) => typed(path, each)]) {
    if (textOf(ours) === textOf(theirs) || textOf(ours) === textOf(base)) return "theirs";
    if (textOf(theirs) === textOf(base)) return "ours";
  }
  return ours && theirs ? "both" : ours ? "ours" : "theirs";
}

/** Beside the document, but outside `requests/`, where a file's name is a request's id. */
function secondPath(path: string, { text }: Document): string {
  const [folder, name = ""] = [path.split("/")[0], path.split("/").at(-1)];
  return `${folder}/other-versions/${name.replace(/\.\w+$/, "")}-${hashText(text).slice(0, 6)}.md`.replace(
    /^mut/,
    "qa",
  );
}

/** Puts two versions of a request together, so that nothing of either is lost. `base` is the last that both had. */
export function mergeParcels(ours: Parcel, theirs: Parcel | undefined, earlier?: Parcel): Merged {
  if (!theirs) return { parcel: ours, hasDiverged: false, kept: [] };
  // A remote that was set back must not take the documents back with it.
  const base = earlier && lacking(earlier.events, theirs.events).length === 0 ? earlier : undefined;
  const [documents, kept]: [Parcel["documents"], string[]] = [{}, []];
  for (const path of Object.keys({ ...theirs.documents, ...ours.documents })) {
    const [own, other] = [ours.documents[path], theirs.documents[path]];
    const winner = winnerOf(path, own, other, base?.documents[path]);
    const document = winner === "theirs" ? other : own;
    if (document) documents[path] = document;
    if (winner !== "both" || !other) continue;
    documents[secondPath(path, other)] = other;
    kept.push(secondPath(path, other));
  }
  const events = mergeLedgers(ours.events, theirs.events);
  const { observed, closed } = stateOf(events);
  const hasGoneOn = (one: Parcel, other: Parcel): boolean =>
    lacking(one.events, other.events).some(({ type }) => !passive.includes(type));
  const isNewer = (ours.checkpoint?.name ?? "") > (theirs.checkpoint?.name ?? "");
  const parcel = {
    ...theirs,
    events,
    documents,
    checkpoint: isNewer ? ours.checkpoint : theirs.checkpoint,
    code: [ours.code, theirs.code].find(
      (code) => !closed && code && code.change === observed?.change,
    ),
  };
  return {
    parcel,
    kept,
    hasDiverged: kept.length > 0 || (hasGoneOn(ours, theirs) && hasGoneOn(theirs, ours)),
  };
}

/** Whether a parcel holds anything that an earlier one does not. */
export function hasNews(parcel: Parcel, earlier: Parcel | undefined): boolean {
  const summary = ({ events, documents, checkpoint, code }: Parcel) => [
    events.length,
    Object.fromEntries(
      Object.entries(documents).map(([path, { text }]) => [
        path,
        sessionDocuments.includes(path) || text,
      ]),
    ),
    checkpoint?.name,
    code?.files.map(({ path, before, after }) => [path, before, after]),
  ];
  return !earlier || !isDeepStrictEqual(summary(parcel), summary(earlier));
}
