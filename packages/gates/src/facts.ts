import type { Change } from "@peaks/git";
import type { Line } from "@peaks/text";
import type { MutationReport } from "./aggregate.js";
import type { RequestDocument } from "./documents/document.js";
import type { EvidenceSpec } from "./documents/evidence-table.js";
import type { AcceptanceItem } from "./documents/prd.js";
import type { RequestType, Role, State } from "./documents/vocabulary.js";
import { isParked, statesOf } from "./documents/vocabulary.js";
import type { Proof } from "./proof.js";

export type Documents = Partial<Record<Role, RequestDocument & { path: string }>>;

export interface Evidence {
  spec: EvidenceSpec;
  /** The file that counts or, if none does, the one to write. */
  path: string;
  required: boolean;
  /** Empty if it is missing. */
  lines: Line[];
  /** Why it counts as missing, to follow its path in a sentence. */
  missing?: string;
}

/** Everything that is written down about a request. */
export interface RequestFacts {
  id: string;
  type: RequestType;
  /** Its session's folder. */
  dir: string;
  documents: Documents;
  acceptance: AcceptanceItem[];
  evidence: Evidence[];
  karpathy?: { path: string; lines: Line[] };
  mutation?: MutationReport;
  proof: Proof;
  /** The repair cycles that the project allows, before any that `reopen` granted. */
  cycleLimit: number;
}

/** The code as it stands. Asking may cost a look at the working tree, so rules ask last. */
export interface Code {
  /** The request's changed files, or `undefined` if it has no base. */
  changes(): Change[] | undefined;
  /** What differs from a recorded snapshot. */
  since(tree: string): Change[];
}

/** Whether anything but documentation differs from a recorded snapshot. */
export function codeChangedSince(code: Code, tree: string): boolean {
  return code.since(tree).some((change) => change.class !== "docs");
}

/** Whether a role has come as far as a state. A parked role stands where it was parked. */
export function hasReached(
  { documents, proof }: Pick<RequestFacts, "documents" | "proof">,
  role: Role,
  state: State,
): boolean {
  const current = documents[role]?.state;
  const standing = (isParked(current) ? proof.parked[role] : current) ?? "draft";
  return statesOf(role).indexOf(standing) >= statesOf(role).indexOf(state);
}
