import { acceptanceHash, evidenceHash } from "./evidence-rules.js";
import type { Code, Evidence, RequestFacts } from "./facts.js";
import type { Gate } from "./gates.js";
import { atLeast } from "./gates.js";
import type { Proof } from "./proof.js";

type Seal = Proof["seals"][number];

/** Whether source, config or a lockfile has changed since qa-handoff was last sealed. */
export function reviewedOtherCode({ proof }: RequestFacts, code: Code): boolean {
  if (!proof.reviewed || proof.closed) return false;
  return code
    .since(proof.reviewed)
    .some((change) => change.class !== "docs" && change.class !== "test");
}

function sealsOf(request: RequestFacts, step: Evidence["spec"]["step"], tree: string): Seal[] {
  const acceptance = step === "qa" ? acceptanceHash(request) : undefined;
  return request.evidence
    .filter(({ spec, missing }) => spec.step === step && !missing)
    .map((evidence) => ({
      evidence: evidence.spec.id,
      hash: evidenceHash(evidence),
      tree,
      acceptance,
    }));
}

/** Seals of earlier texts stay, so that putting an old review back does not make it new. */
function withSeals(earlier: readonly Seal[], later: readonly Seal[]): Seal[] {
  const renewed = (seal: Seal): boolean =>
    later.some(({ evidence, hash }) => evidence === seal.evidence && hash === seal.hash);
  return [...earlier.filter((seal) => !renewed(seal)), ...later];
}

/** Ties the documents that a gate relied on to `tree`, the code as it stands. */
export function seal(
  request: RequestFacts,
  code: Code,
  gate: Gate,
  tree: string,
): Pick<Proof, "seals" | "reviewed"> {
  const { seals, reviewed } = request.proof;
  if (!atLeast(gate, "qa-handoff")) return { seals, reviewed };
  const reviews = withSeals(seals, sealsOf(request, "review", tree));
  if (atLeast(gate, "verdict-issued")) {
    return { seals: withSeals(reviews, sealsOf(request, "qa", tree)), reviewed: tree };
  }
  // QA documents that exist when new code is handed over were written about the code before it.
  const earlier =
    reviewed && reviewedOtherCode(request, code) ? sealsOf(request, "qa", reviewed) : [];
  return { seals: withSeals(earlier, reviews), reviewed: tree };
}
