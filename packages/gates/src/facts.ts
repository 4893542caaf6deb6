import { fileStem, hashText, type Line } from "@peaks/text";
import type { MutationReport } from "./aggregate.js";
import type { EvidenceSpec } from "./documents/evidence-table.js";
import type { AcceptanceItem } from "./documents/prd.js";
import type { Policy } from "./ledger/events.js";
import { type Files, NO_FILES, type RequestState } from "./ledger/state.js";

/** A document that the agent wrote. */
export interface Written {
  path: string;
  lines: Line[];
  /** Its modification time, in milliseconds. */
  writtenAt: number;
}

export interface Evidence extends Written {
  spec: EvidenceSpec;
  required: boolean;
  /** Why it counts as missing, to follow its title in a sentence. `path` is then the file to write. */
  missing?: string;
}

/** A request's state, and everything that its agent has written. */
export interface RequestFacts {
  id: string;
  /** Its session's folder. */
  dir: string;
  state: RequestState;
  prd?: Written;
  acceptance: AcceptanceItem[];
  evidence: Evidence[];
  karpathy?: Written;
  mutation?: MutationReport;
  /** The path of its handoff, whoever wrote it. */
  handoff?: string;
  /** The repair cycles that the project's config allows. */
  maxRepairCycles: number;
}

export type FileClass = keyof Policy["fileClasses"];

export interface Change {
  path: string;
  class: FileClass;
  status: "added" | "modified" | "deleted";
}

/** A file that differs from an earlier record, with its times in milliseconds. */
export interface Edit extends Change {
  /** Absent if its bytes are the same, and only its mode differs. */
  modifiedAt?: number;
  /** The inode's change time, which nobody can set back. */
  touchedAt: number;
}

/** Why the working tree does not hold the request's work as it should. */
export type Obstacle =
  | { unfinished: string }
  | { branch: string }
  | { commit: string }
  | { stash: string }
  | OnOtherMachine;

/** Work that `by` did in another clone. `committedOn` names the branch, if some of it was committed. */
export interface OnOtherMachine {
  by: string;
  committedOn?: string;
  /** The id of the request, if the rest of its code has been fetched. */
  fetchedFor?: string;
}

/** The project's rules as they stand. */
export interface Rules {
  policy: Policy;
  /** The checks of the projects below the root, without the change and with it. */
  nested?: { before: Policy["checks"]; after: Policy["checks"] };
}

/** The code as it stands. */
export interface Code {
  /** The request's own change. Absent if nobody knows what it began from. */
  changes?: Change[];
  /** The same by content, as the ledger records it. */
  files: Files;
  /** What has happened to it since each of `changesAskedAbout`. Absent if the code was not looked at. */
  since?: Record<string, Edit[]>;
  /** Its base, if that has moved since it was recorded. */
  movedBase?: unknown;
  /** Present while a question about the checks is open. */
  rules?: Rules;
  /** With one, the fields above speak of the change as it was last recorded. */
  obstacle?: Obstacle;
}

/** The code of a request whose working tree is not looked at. Nothing is outdated by it. */
export const noCode: Code = { files: [] };

/** Stands for a change of which no record is left, so that nothing can be ruled out. */
const unrecorded: Edit = { path: "the code", class: "source", status: "modified", touchedAt: 0 };

/** The files of these classes, or of any, that differ from a recorded change. */
export function editsSince(
  { since }: Code,
  change: string,
  classes?: readonly FileClass[],
): Edit[] {
  const edits = since ? (since[change] ?? [unrecorded]) : [];
  return classes ? edits.filter((edit) => classes.includes(edit.class)) : edits;
}

/** Whether anything but documentation differs from a recorded change. */
export function codeChangedSince(code: Code, change: string): boolean {
  return editsSince(code, change).some((edit) => edit.class !== "docs");
}

export function changeId(files: Files): string {
  return files.length === 0
    ? NO_FILES
    : hashText(files.map(({ path, before, after }) => `${before} ${after} ${path}`).join("\0"));
}

export function prdPath({ prd, dir, id }: RequestFacts): string {
  return prd?.path ?? `${dir}/prd/requests/${fileStem(id)}.md`;
}
