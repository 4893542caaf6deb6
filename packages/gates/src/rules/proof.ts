import { nameSome, titleOf } from "@peaks/text";
import { type Attempt, checksNeeded, type Rule } from "../attempt.js";
import { kindOf } from "../check-names.js";
import { isWaived, type Problem } from "../problems.js";
import { acceptanceOf, isAllManual } from "../proof/acceptance.js";
import type { Proof } from "../proof/proof.js";
import { holds, isOnlyTestsAndDocs, needsProof, whyUnproven } from "../proof/verdict.js";
import { checkKey, sourceIsCovered } from "./checks.js";

/**
 * The proof, if it can say what the tests show. It cannot where a test check failed as a whole, was
 * waived or does not exist, and each of those is a problem or a waiver of its own.
 */
function tellingProof(attempt: Attempt): Proof | undefined {
  const { request, code, observed } = attempt;
  if (!observed?.proof || !code.changes?.length) return undefined;
  const { proof, available } = observed;
  const suites = checksNeeded(attempt, available).filter((name) => kindOf(name) === "test");
  const tells = (name: string): boolean =>
    !isWaived({ key: checkKey(name) }, request, code) &&
    proof.results.some((result) => result.name === name && (holds(result) || result.isItemized));
  const ranTests = proof.results.some(
    ({ name, status }) => suites.includes(name) && status !== "no-tests",
  );
  return ranTests && suites.every(tells) && sourceIsCovered(attempt).length === 0
    ? proof
    : undefined;
}

export const changeIsProven: Rule = (attempt) => {
  const { request, code } = attempt;
  const proof = tellingProof(attempt);
  const why =
    proof &&
    needsProof(request.state.type) &&
    !isAllManual(request) &&
    whyUnproven(proof, code.changes ?? []);
  if (!why) return [];
  const advice = isOnlyTestsAndDocs(code.changes ?? [])
    ? "Make the change itself, or retype the request."
    : "Write a test that does, or name in the test cases one that the change repairs. What no test can show is marked (manual) in the PRD.";
  return [{ code: "NO_PROOF", key: "no-proof", perCode: true, message: `${why} ${advice}` }];
};

export const itemsAreProven: Rule = (attempt) => {
  const { request } = attempt;
  const proof = tellingProof(attempt);
  if (!proof) return [];
  const path =
    request.evidence.find(({ spec }) => spec.id === "test-cases")?.path ?? request.prd?.path;
  const offer = proof.tests.proving.map((test) => `\`${titleOf(test)}\``);
  const advice = `Put its tests in backticks on its line${request.state.small ? ' under "## Test cases"' : ""}.${offer.length > 0 ? ` These fail without the change: ${nameSome(offer, 6)}.` : ""} If no named test can show it, end it with (manual) in the PRD, on the user's word.`;
  return acceptanceOf(request, proof)
    .filter(({ why }) => why)
    .map(
      ({ id, why }, at): Problem => ({
        code: "UNPROVEN_ITEM",
        path,
        key: `item:${id}`,
        perCode: true,
        message: `${id} ${why}.${at === 0 ? ` ${advice}` : ""}`,
      }),
    );
};
