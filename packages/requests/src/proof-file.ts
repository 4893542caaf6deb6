import { Proof } from "@peaks/gates";
import { Snapshot } from "@peaks/git";
import { FileClasses, FORMAT_VERSION, readJson, writeJson } from "@peaks/runtime-fs";
import { fileStem, hashText } from "@peaks/text";
import * as v from "valibot";
import type { RequestRef } from "./list.js";

/** The project's rules as they stood when a request began, so that the request cannot bend them. */
const Policy = v.object({
  /** Each check's command with the scripts behind it. */
  checks: v.record(v.string(), v.string()),
  fileClasses: FileClasses,
  maxRepairCycles: v.number(),
  refactorCoverage: v.number(),
});

const ProofFile = v.object({
  ...Proof.entries,
  policy: v.optional(Policy),
  /** The OpenSpec change, and the section of its tasks, that the request carries out. */
  link: v.optional(v.object({ changeId: v.string(), section: v.optional(v.number()) })),
  /** For the request of a work definition. */
  work: v.optional(
    v.object({
      /** Whether its implementation has begun, and its base with it. */
      started: v.optional(v.boolean()),
      /** The mode that it was handed over with, for windows that have none of their own. */
      mode: v.nullish(v.string()),
    }),
  ),
  /** The request's changed files at its last seal, and when that was. */
  sealed: v.optional(v.object({ at: v.number(), files: v.array(v.string()) })),
  trees: v.optional(v.record(v.string(), Snapshot), () => ({})),
});

export type Policy = v.InferOutput<typeof Policy>;
export type ProofFile = v.InferOutput<typeof ProofFile>;

/** The file that holds a request's proof. Its lock guards all of the request's files. */
export function proofPath({ id, session }: Pick<RequestRef, "id" | "session">): string {
  return `${session.dir}/proof/${fileStem(id)}.json`;
}

export function emptyProof(): ProofFile {
  return v.parse(ProofFile, {});
}

/** A request's proof. One with no file has an empty proof. */
export function readProof(root: string, ref: RequestRef): ProofFile {
  return readJson(root, proofPath(ref), ProofFile) ?? emptyProof();
}

/** Adds a snapshot to a proof and gives its id. */
export function keepTree(proof: ProofFile, snapshot: Snapshot): string {
  const id = hashText(JSON.stringify(snapshot));
  proof.trees[id] = snapshot;
  return id;
}

/** The caller holds the request's lock. Snapshots that nothing refers to are dropped. */
export function writeProof(root: string, ref: RequestRef, { trees, ...rest }: ProofFile): void {
  const { base, reviewed, verdict, closed, seals, receipts, waivers } = rest;
  const holders = [verdict, closed, ...seals, ...receipts, ...waivers];
  const used = new Set([base, reviewed, ...holders.map((holder) => holder?.tree)]);
  const kept = Object.fromEntries(Object.entries(trees).filter(([id]) => used.has(id)));
  writeJson(root, proofPath(ref), { version: FORMAT_VERSION, ...rest, trees: kept });
}
