import type { RequestFacts } from "@peaks/gates";
import { acceptanceItems, evidenceFor, isLight, whyMissing } from "@peaks/gates/documents";
import type { Repo } from "@peaks/git";
import { type Config, type Env, readConfig, readJson, readText } from "@peaks/runtime-fs";
import { parseLines } from "@peaks/text";
import * as v from "valibot";
import { findEvidence, findHandoff, namedRequest, writtenAt } from "./evidence-files.js";
import { type RequestRef, requestsIn } from "./list.js";
import type { Runs } from "./runs.js";
import { withRuns } from "./runs.js";
import { readSummary, type Summary } from "./summary.js";

/** A request with everything that is written down about it. */
export interface Request extends Summary, RequestFacts, Runs {
  config: Config;
}

const MutationFile = v.object({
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
    writtenAt(root, file) < summary.state.createdAt && requestsIn(root, summary.session).length > 1;
  const lines = parseLines(readText(root, path) ?? "");
  const named = namedRequest(root, summary, lines, false);
  const counts = !whyMissing(lines) && (named ? named === summary.id : !isEarlier(path));
  const mutation = readJson(root, reportPath, MutationFile);
  return {
    karpathy: counts ? { path, lines, writtenAt: writtenAt(root, path) } : undefined,
    mutation: mutation && !isEarlier(reportPath) ? { ...mutation, reportPath } : undefined,
  };
}

/** Reads a request whole. A damaged file among its own is an error. */
export function readRequest(root: string, ref: RequestRef | Summary, env?: Env): Request {
  const summary = "documents" in ref && !(ref.imported && env) ? ref : readSummary(root, ref, env);
  if (summary.damage[0]) throw summary.damage[0];
  const { prd } = summary.documents;
  const { type, small } = summary.state;
  const config = readConfig(root);
  return {
    ...summary,
    ...withRuns(root, summary),
    dir: ref.session.dir,
    prd: prd && { path: prd.path, lines: prd.lines, writtenAt: writtenAt(root, prd.path) },
    acceptance: acceptanceItems(prd?.lines ?? []),
    evidence: evidenceFor(type, small).map((spec) => ({
      spec,
      required: spec.types.includes(type),
      ...findEvidence(root, ref, spec),
    })),
    ...(isLight(type) ? {} : optionalSources(root, summary)),
    handoff: findHandoff(root, ref),
    config,
    maxRepairCycles: config.maxRepairCycles,
  };
}

/** Reads a request again, with any documents that it has gained. */
export function reread({ root, env }: Repo, { id, session, paths }: RequestRef): Request {
  return readRequest(
    root,
    requestsIn(root, session).find((ref) => ref.id === id) ?? { id, session, paths },
    env,
  );
}
