import { changeId, itemHashes, type NewEvent, sealEvent } from "@peaks/gates";
import { acceptanceItems, evidenceTable } from "@peaks/gates/documents";
import {
  askGit,
  type Base,
  baseAt,
  compose,
  diffCommits,
  type FileChange,
  isByproduct,
  isExecutable,
  isOwnable,
  openStore,
  type Repo,
  readByproducts,
  resolveCommit,
  statOf,
  without,
} from "@peaks/git";
import { attempt, PeaksError } from "@peaks/runtime-fs";
import { hashText } from "@peaks/text";
import type { RoleDocuments } from "../documents.js";
import { findEvidence } from "../evidence-files.js";
import type { RequestRef } from "../list.js";
import type { ProofFile } from "./proof-file.js";

type OldTree = ProofFile["trees"][string];

export interface ImportedCode {
  base: Base;
  /** Whether nobody knows what the request began from. */
  guessed: boolean;
  events: NewEvent[];
  /** The id of the change that each of the proof's trees stands for. */
  changes: Map<string, string>;
}

/** A tree's uncommitted files. It has no modes, so each file is given the one that it has on disk. */
function uncommittedIn(root: string, { files }: OldTree): FileChange[] {
  const byproducts = readByproducts(root);
  return Object.entries(files)
    .filter(([path, { nested }]) => !nested && isOwnable(path))
    .map(([path, { was, id }]) => {
      const stats = statOf(root, path);
      const mode = stats?.isSymbolicLink()
        ? "120000"
        : stats && isExecutable(stats)
          ? "100755"
          : "100644";
      return { path, before: was && `${mode} ${was}`, after: id && `${mode} ${id}` };
    })
    .filter((file) => !isByproduct(file, byproducts));
}

/** A request that peaks did not begin started from the last commit before it was created. */
function inferStart(
  repo: Repo,
  { prd, ui, rd }: RoleDocuments,
  createdAt: string,
): OldTree | undefined {
  // QA's and SC's documents may be younger than the work, so their times alone say nothing.
  if (!createdAt || ![prd, ui, rd].some((each) => each?.created)) return undefined;
  const commit = askGit(repo, [
    "rev-list",
    "-1",
    `--before=${new Date(createdAt).toISOString()}`,
    "HEAD",
  ]);
  return commit ? { commit, files: {} } : undefined;
}

/** The seals that fit the documents as they are worded. A proof hashed each text without its spaces. */
function sealEvents(
  root: string,
  ref: RequestRef,
  { prd }: RoleDocuments,
  proof: ProofFile,
  changes: Map<string, string>,
): NewEvent[] {
  const items = acceptanceItems(prd?.lines ?? []);
  const itemsHash = hashText(items.map(({ id, text }) => id + text.replace(/\s+/g, "")).join("\n"));
  return evidenceTable.flatMap((spec) => {
    const seals = proof.seals.filter(({ evidence }) => evidence === spec.id);
    if (seals.length === 0) return [];
    const evidence = { spec, required: true, ...findEvidence(root, ref, spec) };
    const text = evidence.lines.map((line) => (line.fenced ? line.raw : line.text)).join("");
    const seal = seals.findLast(({ hash }) => hash === hashText(text.replace(/\s+/g, "")));
    if (!seal) return [];
    return sealEvent(
      evidence,
      changes.get(seal.tree) ?? seal.tree,
      seal.acceptance === itemsHash ? itemHashes(items) : [],
    );
  });
}

/** The base, the recorded changes and the seals of a request that has no ledger. */
export function importCode(
  repo: Repo,
  ref: RequestRef,
  documents: RoleDocuments,
  proof: ProofFile,
  createdAt: string,
): ImportedCode {
  const { root } = repo;
  const start = proof.trees[proof.base ?? ""] ?? inferStart(repo, documents, createdAt);
  const commit = (
    start ??
    Object.values(proof.trees)[0] ?? { commit: resolveCommit(repo, "HEAD") ?? null }
  ).commit;
  const inherited = start ? uncommittedIn(root, start) : [];
  const [changes, events]: [Map<string, string>, NewEvent[]] = [new Map(), []];
  for (const [name, tree] of Object.entries(proof.trees)) {
    const committed = attempt(() => diffCommits(repo, commit, tree.commit));
    // Whatever was sealed to a commit that git has pruned is outdated.
    if (committed instanceof PeaksError) continue;
    const all = compose(
      committed.filter(({ path }) => isOwnable(path)),
      uncommittedIn(root, tree),
    );
    const files = without(openStore(repo), all, inherited);
    changes.set(name, changeId(files));
    events.push({ type: "code", change: changeId(files), files });
  }
  const reviewed = changes.get(proof.reviewed ?? "");
  if (reviewed)
    events.push({
      type: "observed",
      change: reviewed,
      items: itemHashes(acceptanceItems(documents.prd?.lines ?? [])),
    });
  if (!proof.closed) events.push(...sealEvents(root, ref, documents, proof, changes));
  return { base: { ...baseAt(commit), inherited }, guessed: !start, events, changes };
}
