import { commandLine, fileStem, hashText, nameSome, redact } from "@peaks/text";
import { evidenceFaults } from "./documents/evidence.js";
import { evidenceFor } from "./documents/evidence-table.js";
import { prdFaults } from "./documents/prd.js";
import { openFindings, statedVerdict } from "./documents/review.js";
import { wording } from "./documents/text.js";
import type { RequestType } from "./documents/vocabulary.js";
import type { Code, Evidence, RequestFacts } from "./facts.js";
import type { Problem } from "./problems.js";

export function prdPath({ documents, dir, id }: RequestFacts): string {
  return documents.prd?.path ?? `${dir}/prd/requests/${fileStem(id)}.md`;
}

export function prdProblems(request: RequestFacts): Problem[] {
  const { prd } = request.documents;
  const base = {
    code: "PREREQUISITES_MISSING",
    path: prdPath(request),
    key: "missing:prd",
  } as const;
  if (!prd) {
    const fix = commandLine(
      "peaks",
      "request",
      "init",
      "--role",
      "prd",
      "--id",
      request.id,
      "--apply",
    );
    return [{ ...base, message: "The PRD does not exist.", fix }];
  }
  const faults = prdFaults(prd.lines, request.type);
  return faults.length > 0
    ? [{ ...base, message: `The PRD is not filled in: ${nameSome(faults)}.` }]
    : [];
}

export function missingProblem({ spec, path, missing, required }: Evidence): Problem | undefined {
  if (!missing || !required) return undefined;
  return {
    code: "PREREQUISITES_MISSING",
    path,
    key: `missing:${spec.id}`,
    message: `${spec.title} ${missing}.`,
  };
}

/** What a document that is there lacks of what it must hold. */
export function contentProblems(
  { spec, path, lines, missing }: Evidence,
  request: RequestFacts,
): Problem[] {
  const ids = request.acceptance.map(({ id }) => id);
  return (missing ? [] : evidenceFaults(spec, lines, ids)).map((fault) => ({
    code: "PREREQUISITES_MISSING",
    path,
    key: `content:${spec.id}:${fault}`,
    message: `${spec.title} ${fault}.`,
  }));
}

/** The optional Karpathy review has to be readable if it is there. */
export function unreadableKarpathy({ karpathy }: RequestFacts): Problem[] {
  if (!karpathy || statedVerdict(karpathy.lines)) return [];
  const message = 'The Karpathy review has no line "gateAction: pass", "warn" or "block".';
  return [{ code: "PREREQUISITES_MISSING", path: karpathy.path, key: "content:karpathy", message }];
}

/** An RD review passes only if it does not say block and holds no open CRITICAL or HIGH finding. */
export function blockingProblems({ spec, path, lines }: Evidence): Problem[] {
  if (spec.step !== "review") return [];
  const verdict = statedVerdict(lines);
  const objections = [
    ...(verdict === "block" || verdict === "return-to-rd" ? [`says ${verdict}`] : []),
    ...openFindings(lines)
      .filter(({ severity }) => severity === "CRITICAL" || severity === "HIGH")
      .map(
        ({ severity, file, hint }) =>
          `has an open ${severity} finding: ${file ? `${file} — ` : ""}${hint}`,
      ),
  ];
  return objections.map((objection) => ({
    code: "REVIEW_BLOCKED",
    path,
    key: `blocked:${spec.id}:${hashText(objection)}`,
    message: `${spec.title} ${redact(objection).slice(0, 200).replace(/\.$/, "")}. Fix the code, then update the review; a fixed finding ends in (fixed).`,
  }));
}

export function evidenceHash({ lines }: Evidence): string {
  return hashText(wording(lines));
}

export function acceptanceHash({ acceptance }: RequestFacts): string {
  return hashText(acceptance.map(({ id, text }) => id + text.replace(/\s+/g, "")).join("\n"));
}

/** What has changed under a sealed document that still has the text it was sealed with. */
export function outdatedBy(
  evidence: Evidence,
  request: RequestFacts,
  code: Code,
): { files: string[]; criteria: boolean } {
  const { id, step } = evidence.spec;
  const seals = request.proof.closed
    ? []
    : request.proof.seals.filter((seal) => seal.evidence === id);
  const current = !evidence.missing && seals.length > 0 && evidenceHash(evidence);
  const seal = seals.findLast(({ hash }) => hash === current);
  if (!seal) return { files: [], criteria: false };
  const harmless = step === "qa" ? ["docs"] : ["docs", "test"];
  const changes = code.since(seal.tree).filter((change) => !harmless.includes(change.class));
  return {
    files: changes.map(({ path }) => path),
    criteria: seal.acceptance !== undefined && seal.acceptance !== acceptanceHash(request),
  };
}

export function staleProblem(
  evidence: Evidence,
  request: RequestFacts,
  code: Code,
): Problem | undefined {
  const { files, criteria } = outdatedBy(evidence, request, code);
  const changed = criteria ? ["the acceptance criteria", ...files] : files;
  if (changed.length === 0) return undefined;
  const { spec, path } = evidence;
  return {
    code: "EVIDENCE_STALE",
    path,
    key: `stale:${spec.id}`,
    perCode: true,
    message: `${spec.title} predates changes to ${nameSome(changed)}. Redo it, or --reaffirm why it holds.`,
  };
}

/** The objections that a change of type would make disappear. */
export function objectionsDroppedBy(type: RequestType, request: RequestFacts): Problem[] {
  const kept = evidenceFor(type);
  return request.evidence.filter(({ spec }) => !kept.includes(spec)).flatMap(blockingProblems);
}
