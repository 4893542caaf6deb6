import type { Gate, LedgerEvent, NewEvent } from "@peaks/gates";
import { checkStatuses, stampEvents } from "@peaks/gates";
import { acceptanceItems, isParked } from "@peaks/gates/documents";
import { baseAt } from "@peaks/git";
import { type Env, findWorkTree } from "@peaks/runtime-fs";
import { redact } from "@peaks/text";
import { outlineOf, type RoleDocuments } from "../documents.js";
import { type RequestRef, requestsIn } from "../list.js";
import { importCode } from "./code.js";
import { noProof, type ProofFile, readProofFile } from "./proof-file.js";

// The one importer. It turns a request that has no ledger into events, and no other code knows the
// shapes that it reads: the documents of peaks-loop or of a person, and `proof/<id>.json`.

const CYCLE_NOTE = /^QA (?:return-to-rd )?cycle \d+ ?[:：]/i;
const CHECK_TEXT = /^(\S+) (passed|failed|timed-out|not-found|voided) in ([\d.]+) s \((.*)\)$/s;

/** The repair cycles are RD's notes that speak of one. Deleting a note gives none back. */
function cycleEvents({ rd }: RoleDocuments, proof: ProofFile): NewEvent[] {
  const notes = rd?.notes.filter(({ text }) => CYCLE_NOTE.test(text)) ?? [];
  const judged = proof.verdict?.cycles ?? 0;
  const begunSince = notes.some(({ text }) => text.includes(` cycle ${judged + 1}:`));
  const length = Math.max(notes.length, judged + Number(begunSince));
  return Array.from({ length }, (_, index) => ({
    type: "repair",
    cycle: index + 1,
    note: redact(notes[index]?.text ?? `QA cycle ${index + 1}`),
  }));
}

function stateEvents(
  root: string,
  ref: RequestRef,
  documents: RoleDocuments,
  { parked }: ProofFile,
): NewEvent[] {
  return Object.values(documents).flatMap(
    ({ role, state = "draft", notes, lastUpdate, created }): NewEvent[] => {
      // peaks-loop gives a request up by blocking it with this note. A session's only request is still offered.
      const givenUp =
        state === "blocked" && notes.some(({ text }) => /user-requested-abandon/i.test(text));
      const last = givenUp && requestsIn(root, ref.session).length > 1 ? "deferred" : state;
      const states = isParked(last) ? [parked[role] ?? "draft", last] : [last];
      const note = notes.at(-1) && redact(notes.at(-1)?.text ?? "");
      return states.map((each) => ({
        type: "moved",
        role,
        state: each,
        note,
        at: lastUpdate ?? created ?? "",
      }));
    },
  );
}

/** What the gates found, in an order that adds up to the same state. */
function gateEvents(
  documents: RoleDocuments,
  proof: ProofFile,
  changeOf: (tree?: string) => string | undefined,
): NewEvent[] {
  const { verdict, warnedAt, reached, closed } = proof;
  const current = acceptanceItems(documents.prd?.lines ?? []);
  const items = proof.acceptanceIds.map((id) => ({
    id,
    text: redact(current.find((item) => item.id === id)?.text ?? ""),
  }));
  const passed = (gate: Gate): NewEvent => ({
    type: "passed",
    gate,
    items,
    change: changeOf(proof.reviewed),
  });
  const furthest =
    reached ?? (verdict?.repaired ? "implemented" : items.length > 0 ? "prd" : "none");
  const events: (NewEvent | false | undefined)[] = [
    !!proof.reviewed && passed("qa-handoff"),
    verdict &&
      warnedAt !== undefined && { type: "verdict", verdict: "warn", reasons: [], cycle: warnedAt },
    verdict && {
      type: "verdict",
      verdict: verdict.verdict,
      reasons: verdict.reasons,
      cycle: verdict.cycles,
      change: changeOf(verdict.tree),
    },
    ...cycleEvents(documents, proof),
    furthest !== "none" && passed(furthest),
    ...proof.waivers.map(
      ({ tree, ...waiver }): NewEvent => ({ type: "waived", ...waiver, change: changeOf(tree) }),
    ),
    ...proof.confirmed.map(
      (question): NewEvent => ({ type: "confirmed", about: "history", question }),
    ),
    proof.extraCycles !== 0 && { type: "reopened", granted: proof.extraCycles },
    proof.work && { type: "assigned", ...proof.work },
    closed && {
      type: "closed",
      outcome: closed.outcome,
      at: closed.at,
      change: changeOf(closed.tree),
    },
  ];
  return events.filter((event) => !!event);
}

/** The proof's own history, and the notes in the documents that it does not have. */
function historyEvents(documents: RoleDocuments, { events }: ProofFile): NewEvent[] {
  const recorded = events.map(({ at, kind, text }): NewEvent => {
    const [, name = "", word, seconds, command = ""] =
      (kind === "check" && CHECK_TEXT.exec(text)) || [];
    const status = checkStatuses.find((each) => each === word);
    if (status) return { type: "checked", at, name, status, seconds: Number(seconds), command };
    return { type: "noted", at, kind: kind === "check" ? "note" : kind, text };
  });
  const noted = Object.values(documents).flatMap(({ role, notes }) =>
    notes
      .filter((note) => !events.some(({ text }) => text.endsWith(note.text)))
      .map(
        ({ at, text }): NewEvent => ({
          type: "noted",
          at,
          kind: "transition",
          text: `${role}: ${redact(text)}`,
        }),
      ),
  );
  return [...noted, ...recorded];
}

function toLedger(
  root: string,
  ref: RequestRef,
  documents: RoleDocuments,
  proof: ProofFile,
  env?: Env,
): LedgerEvent[] {
  const outline = outlineOf(documents);
  const [requestType, createdAt] = [
    proof.type ?? outline.type,
    outline.createdAt ? new Date(outline.createdAt).toISOString() : "",
  ];
  const code =
    env && findWorkTree(root)
      ? importCode({ root, env }, ref, documents, proof, createdAt)
      : undefined;
  const facts: NewEvent[] = [
    { type: "started", requestType, link: proof.link, believed: proof.reached === undefined },
    {
      type: "based",
      base: code?.base ?? baseAt(null),
      guessed: code?.guessed ?? !proof.base,
      policy: proof.policy,
    },
    ...(code?.events ?? []),
    ...gateEvents(documents, proof, (tree) => tree && (code?.changes.get(tree) ?? tree)),
    ...stateEvents(root, ref, documents, proof),
  ];
  const events = [
    ...facts.map((event) => ({ ...event, quiet: true })),
    ...historyEvents(documents, proof),
  ];
  // Two checkouts that import the same records give them the same ids, so their ledgers merge.
  return stampEvents([], events, createdAt, "import");
}

/** The ledger of a request that has none. With `env`, git is asked about the code that it recorded. */
export function importRequest(
  root: string,
  ref: RequestRef,
  documents: RoleDocuments,
  env?: Env,
): LedgerEvent[] {
  return toLedger(root, ref, documents, readProofFile(root, ref), env);
}

/** What the documents alone say, for showing a request whose records are damaged. */
export function importDocuments(
  root: string,
  ref: RequestRef,
  documents: RoleDocuments,
): LedgerEvent[] {
  return toLedger(root, ref, documents, noProof());
}
