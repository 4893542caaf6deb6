import type { Documents } from "@peaks/gates";
import { strictestType } from "@peaks/gates";
import type { RequestType } from "@peaks/gates/documents";
import { parseDocument, roles, statements } from "@peaks/gates/documents";
import { attempt, damagedFile, PeaksError, readText } from "@peaks/runtime-fs";
import type { RequestRef } from "./list.js";

/** What a request's own documents say. Reading it never fails: damage is a field. */
export interface Summary extends RequestRef {
  type: RequestType;
  title: string;
  documents: Documents;
  /** Milliseconds since 1970, or 0 where no document says. */
  createdAt: number;
  updatedAt: number;
  damage: PeaksError[];
}

export function readSummary(root: string, ref: RequestRef): Summary {
  const documents: Documents = {};
  const damage: PeaksError[] = [];
  for (const role of roles) {
    const path = ref.paths[role];
    const text = path === undefined ? undefined : attempt(() => readText(root, path));
    if (text instanceof PeaksError) damage.push(text);
    else if (path !== undefined && text !== undefined) {
      const document = { ...parseDocument(role, text), path };
      documents[role] = document;
      if (document.damage)
        damage.push(damagedFile(path, document.damage.reason, document.damage.line));
    }
  }
  const all = Object.values(documents);
  const times = (stamps: (string | undefined)[]): number[] =>
    stamps
      .map((stamp) => Date.parse(stamp ?? ""))
      .filter(Boolean)
      .sort((a, b) => a - b);
  const created = times(all.map((document) => document.created));
  const titled = all.find(({ title }) => title)?.title;
  return {
    ...ref,
    type: strictestType(all.flatMap(({ type }) => type ?? [])) ?? "feature",
    title:
      titled ??
      statements(documents.prd?.lines ?? [], "goals").find((goal) => !goal.startsWith("<")) ??
      ref.id,
    documents,
    createdAt: created[0] ?? 0,
    updatedAt: times(all.map(({ lastUpdate }) => lastUpdate)).at(-1) ?? created.at(-1) ?? 0,
    damage,
  };
}

/** Whether a request was given up. `alone` says that it is the only one in its session. */
export function isAbandoned({ documents }: Pick<Summary, "documents">, alone: boolean): boolean {
  const all = Object.values(documents);
  const givenUp = all.some(
    ({ state, notes }) =>
      state === "blocked" && notes.some(({ text }) => /user-requested-abandon/i.test(text)),
  );
  return all.some(({ state }) => state === "deferred") || (givenUp && !alone);
}
