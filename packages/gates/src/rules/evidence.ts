import { hashText, nameSome, redact } from "@peaks/text";
import { actions } from "../actions.js";
import type { Attempt, Rule } from "../attempt.js";
import type { Doubt } from "../documents/entries.js";
import { evidenceDoubts, evidenceFaults, unclosedDoubts } from "../documents/evidence.js";
import type { EvidenceSpec } from "../documents/evidence-table.js";
import { openFindings, readFindings } from "../documents/finding.js";
import { prdDoubts, prdFaults } from "../documents/prd.js";
import { statedVerdict } from "../documents/review.js";
import { isLight } from "../documents/vocabulary.js";
import { type Code, type Evidence, prdPath, type RequestFacts, type Written } from "../facts.js";
import { atLeast, type Gate } from "../gates.js";
import { hasReached } from "../ledger/state.js";
import type { Problem } from "../problems.js";
import { idsAnsweredBy } from "../proof/acceptance.js";
import { causesOf, outdating, reviewedOtherCode } from "../seals.js";

export function prdProblems(request: RequestFacts): Problem[] {
  const { prd, state, id } = request;
  const base = {
    code: "PREREQUISITES_MISSING",
    path: prdPath(request),
    key: "missing:prd",
  } as const;
  if (!prd)
    return [{ ...base, message: "The PRD does not exist.", fix: actions.initRole(id, "prd") }];
  const faults = prdFaults(prd.lines, state.type);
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
  files: readonly string[] = [],
): Problem[] {
  const ids = idsAnsweredBy(request, spec);
  return (missing ? [] : evidenceFaults(spec, lines, { ids, files })).map((fault) => ({
    code: "PREREQUISITES_MISSING",
    path,
    key: `content:${spec.id}:${fault}`,
    message: `${spec.title} ${fault}.`,
  }));
}

const MAX_DOUBTS = 6;

function unclear(title: string, { path, lines }: Written, doubts: readonly Doubt[]): Problem[] {
  return doubts.map(({ line, problem, form }, at) => {
    const text = lines[line - 1]?.raw.trim() ?? "";
    const quoted = at < MAX_DOUBTS ? `: "${redact(text).slice(0, 80)}"` : "";
    const isNew = doubts.findIndex((other) => other.form === form) === at;
    return {
      code: "UNCLEAR_EVIDENCE",
      path,
      line,
      key: `unclear:${title}:${hashText(text)}`,
      message: `${title}, line ${line}, ${problem}${quoted}.${isNew ? ` Write ${form}.` : ""}`,
    };
  });
}

/** The lines of a document that cannot be read for sure. So is a QA document's pass over an open CRITICAL finding. */
export function unclearProblems(evidence: Evidence, request: RequestFacts): Problem[] {
  const { spec, lines } = evidence;
  const verdict = statedVerdict(lines);
  const isContradicted = spec.step === "qa" && (verdict === "pass" || verdict === "warn");
  const contradictions = [...(isContradicted ? readFindings(lines).open : [])]
    .filter(([, { severity }]) => severity === "CRITICAL")
    .map(([line]) => ({
      line,
      problem: `has an open CRITICAL finding, though the verdict is ${verdict}`,
      form: "`verdict: return-to-rd` if code can fix it, `verdict: block` if only a person can, or (fixed) at the finding's end",
    }));
  const doubts = evidenceDoubts(spec.form, lines, idsAnsweredBy(request, spec));
  return unclear(spec.title, evidence, [...contradictions, ...doubts]);
}

/** The changed files of which a review has to name one. One that has passed stands until it is rewritten for other code. */
function filesToName(evidence: Evidence, request: RequestFacts, code: Code): string[] {
  if (evidence.spec.step !== "review") return [];
  const stands =
    hasReached(request.state, "rd", "qa-handoff") &&
    (!reviewedOtherCode(request, code, [evidence]) || staleProblem(evidence, request, code));
  return stands ? [] : (code.changes ?? []).map(({ path }) => path);
}

/** The optional Karpathy review has to be readable if it is there. */
export function unreadableKarpathy({ karpathy }: RequestFacts): Problem[] {
  if (!karpathy) return [];
  if (statedVerdict(karpathy.lines))
    return unclear("The Karpathy review", karpathy, evidenceDoubts("review", karpathy.lines, []));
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

export function staleProblem(
  evidence: Evidence,
  request: RequestFacts,
  code: Code,
): Problem | undefined {
  const changed = causesOf(outdating(evidence, request, code));
  if (changed.length === 0) return undefined;
  const { spec, path } = evidence;
  const message = `${spec.title} predates changes to ${nameSome(changed)}. Redo it, or --reaffirm why it holds.`;
  return { code: "EVIDENCE_STALE", path, key: `stale:${spec.id}`, perCode: true, message };
}

/** The evidence that a gate reads. A transition needs the test cases only once QA runs. */
export function evidenceAt({ request, gate, by }: Attempt): Evidence[] {
  const neededFrom = ({ id, step }: EvidenceSpec): Gate => {
    if (id === "test-cases" && by === "transition") return "qa-running";
    return step === "plan" ? "spec-locked" : step === "review" ? "qa-handoff" : "verdict-issued";
  };
  return request.evidence.filter(({ spec }) => atLeast(gate, neededFrom(spec)));
}

export const documentsHold: Rule = (attempt) => {
  const { request, code, gate, reaffirm } = attempt;
  const prd = isLight(request.state.type) ? undefined : request.prd;
  return [
    ...(isLight(request.state.type) ? [] : prdProblems(request)),
    ...(prd
      ? unclear("The PRD", prd, [...unclosedDoubts(prd.lines), ...prdDoubts(prd.lines)])
      : []),
    ...evidenceAt(attempt).flatMap((evidence) => [
      missingProblem(evidence),
      ...contentProblems(evidence, request, filesToName(evidence, request, code)),
      ...unclearProblems(evidence, request),
      reaffirm ? undefined : staleProblem(evidence, request, code),
      ...blockingProblems(evidence),
    ]),
    ...(atLeast(gate, "verdict-issued") ? unreadableKarpathy(request) : []),
  ].filter((problem) => problem !== undefined);
};
