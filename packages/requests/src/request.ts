import type { RequestFacts } from "@peaks/gates";
import { acceptanceItems, evidenceFor, isLight, whyMissing } from "@peaks/gates/documents";
import type { Config } from "@peaks/runtime-fs";
import { fileInfo, readConfig, readJson, readText } from "@peaks/runtime-fs";
import { parseLines } from "@peaks/text";
import * as v from "valibot";
import { findEvidence, namedRequest } from "./evidence-files.js";
import type { RequestRef } from "./list.js";
import { requestsIn } from "./list.js";
import type { ProofFile } from "./proof-file.js";
import { readProof } from "./proof-file.js";
import type { Summary } from "./summary.js";
import { readSummary } from "./summary.js";

/** A request with everything that is written down about it. */
export interface Request extends Summary, RequestFacts {
  proof: ProofFile;
  config: Config;
}

const MutationReport = v.object({
  passed: v.boolean(),
  violations: v.optional(
    v.array(v.object({ kind: v.string(), actual: v.number(), threshold: v.number() })),
  ),
});

/** The two optional sources of a verdict. Each has one name for a whole session. */
function optionalSources(root: string, summary: Summary): Pick<Request, "karpathy" | "mutation"> {
  const { dir } = summary.session;
  const [path, reportPath] = [`${dir}/rd/karpathy-review.md`, `${dir}/mut/mut-report.json`];
  // One that was written before the request began is about an earlier request.
  const isEarlier = (file: string): boolean =>
    (fileInfo(root, file)?.mtimeMs ?? 0) < summary.createdAt &&
    requestsIn(root, summary.session).length > 1;
  const lines = parseLines(readText(root, path) ?? "");
  const named = namedRequest(root, summary, lines, false);
  const counts = !whyMissing(lines) && (named ? named === summary.id : !isEarlier(path));
  const mutation = readJson(root, reportPath, MutationReport);
  return {
    karpathy: counts ? { path, lines } : undefined,
    mutation: mutation && !isEarlier(reportPath) ? { ...mutation, reportPath } : undefined,
  };
}

/** Reads a request whole. A damaged file among its own is an error. */
export function readRequest(
  root: string,
  ref: RequestRef | Summary,
  config: Config = readConfig(root),
): Request {
  const summary = "documents" in ref ? ref : readSummary(root, ref);
  if (summary.damage[0]) throw summary.damage[0];
  const proof = readProof(root, ref);
  // A type line edited by hand changes nothing: only `retype` does.
  const type = proof.type ?? summary.type;
  return {
    ...summary,
    type,
    dir: ref.session.dir,
    acceptance: acceptanceItems(summary.documents.prd?.lines ?? []),
    evidence: evidenceFor(type).map((spec) => ({
      spec,
      required: spec.types.includes(type),
      ...findEvidence(root, ref, spec),
    })),
    ...(isLight(type) ? {} : optionalSources(root, summary)),
    proof,
    config,
    cycleLimit: Math.min(
      config.maxRepairCycles,
      proof.policy?.maxRepairCycles ?? Number.POSITIVE_INFINITY,
    ),
  };
}
