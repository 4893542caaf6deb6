import { type LedgerEvent, NO_FILES, type RequestState, stateOf } from "@peaks/gates";
import { statements } from "@peaks/gates/documents";
import { Base, baseAt, type FileChange } from "@peaks/git";
import { attempt, damagedFile, type Env, gitHome, PeaksError, parseData } from "@peaks/runtime-fs";
import { copyName } from "./copies/place.js";
import { type RoleDocuments, readDocuments } from "./documents.js";
import { importDocuments, importRequest } from "./import/import.js";
import { ledgerPath, readLedger } from "./ledger-file.js";
import type { RequestRef } from "./list.js";

/** The copy of a ledger that has gone from a request which is otherwise still there. */
function copiedLedger(root: string, ref: RequestRef): LedgerEvent[] | undefined {
  const copies = gitHome(root);
  const dir = `${copies?.folder}/open/${copyName(ref)}/session`;
  return (
    copies &&
    readLedger(copies.git, ledgerPath({ id: ref.id, session: { id: ref.session.id, dir } }))
  );
}

/** A request's ledger and its roles' documents. Reading it never fails: damage is a field. */
export interface Summary extends RequestRef {
  ledger: LedgerEvent[];
  state: RequestState;
  /** Whether the ledger exists only in memory, made from older records. */
  imported: boolean;
  title: string;
  documents: RoleDocuments;
  /** What keeps the request from being understood. */
  damage: PeaksError[];
  /** Faults in the Status blocks of a request that has a ledger. The next write mends them. */
  blemishes: PeaksError[];
}

/** Without `env`, git is not run, and an imported request lacks what only git can say of its code. */
export function readSummary(
  root: string,
  { id, session, paths, ...rest }: RequestRef,
  env?: Env,
): Summary {
  const ref = {
    id,
    session,
    paths,
    projectIds: rest.projectIds,
    isCopy: rest.isCopy,
    home: rest.home,
    isTeams: rest.isTeams,
  };
  const { documents, unreadable } = readDocuments(root, ref);
  const faults = Object.values(documents).flatMap(({ path, damage }) =>
    damage ? damagedFile(path, damage.reason, damage.line) : [],
  );
  const stored = attempt(() => readLedger(root, ledgerPath(ref)) ?? copiedLedger(root, ref));
  const found = stored ?? attempt(() => importRequest(root, ref, documents, env));
  const ledger = found instanceof PeaksError ? importDocuments(root, ref, documents) : found;
  const state = stateOf(ledger);
  const titled = Object.values(documents).find(({ title }) => title)?.title;
  const goal = (): string | undefined =>
    statements(documents.prd?.lines ?? [], "goals").find((text) => !text.startsWith("<"));
  return {
    ...ref,
    ledger,
    state,
    documents,
    imported: !stored,
    title: titled ?? state.title ?? goal() ?? id,
    damage: [
      ...unreadable,
      ...(found instanceof PeaksError ? [found] : []),
      ...(stored ? [] : faults),
    ],
    blemishes: stored ? faults : [],
  };
}

/** A request's base as it was last recorded. */
export function baseOf(request: Summary): Base {
  const { value, foreign } = request.state.base ?? {};
  return parseData(ledgerPath(request), Base, value ?? foreign ?? baseAt(null));
}

/** A request's change when it closed, or else when it was last observed. */
export function recordedFiles({ changes, closed, observed }: RequestState): FileChange[] {
  return changes.get((closed ?? observed)?.change ?? NO_FILES) ?? [];
}
