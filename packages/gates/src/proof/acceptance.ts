import { keyOf, nameSome, section, uniqueBy } from "@peaks/text";
import { kindOf } from "../check-names.js";
import type { EvidenceSpec } from "../documents/evidence-table.js";
import { isManual } from "../documents/prd.js";
import { type Results, readResults } from "../documents/results.js";
import { testNames } from "../documents/test-names.js";
import type { RequestFacts } from "../facts.js";
import type { Proof, Test } from "./proof.js";

/** What an acceptance item rests on. */
export interface ItemProof {
  id: string;
  /** `proven`: a test of it fails without the change. `tested`: its tests pass, and none proves. `claimed`: only QA's word. */
  status: "proven" | "tested" | "claimed" | "unproven";
  tests: Pick<Test, "file" | "name">[];
  /** Why it is unproven, to follow its id in a sentence. */
  why?: string;
}

/** The names that the test cases, or else the PRD's section of that name, give for each item. A bare file beside a name only says where that is. */
export function namesOfTests({ evidence, prd }: RequestFacts): Map<string, string[]> {
  const cases = testNames(evidence.find(({ spec }) => spec.id === "test-cases")?.lines ?? []);
  const named = [...cases].filter(([, names]) => names.length > 0);
  const names = new Map([...testNames(section(prd?.lines ?? [], "test cases") ?? []), ...named]);
  const isFile = (name: string): boolean => /^\S+\.([cm]?[jt]sx?|py|go|rs|java|kt)$/.test(name);
  return new Map(
    [...names].map(([id, all]) => [
      id,
      all.every(isFile) ? all : all.filter((name) => !isFile(name)),
    ]),
  );
}

export function isAllManual({ acceptance }: RequestFacts): boolean {
  return acceptance.length > 0 && acceptance.every(isManual);
}

const faults = {
  missing: "which is not among the tests that ran",
  twins: "which is in several files, so put the file before it",
  skipped: "which is skipped",
  failed: "which fails",
};

/** What each acceptance item rests on, by a proof. */
export function acceptanceOf(request: RequestFacts, proof: Proof | undefined): ItemProof[] {
  const { acceptance, evidence, state } = request;
  const names = namesOfTests(request);
  const suites =
    proof?.results.filter(({ name, isCovered }) => kindOf(name) === "test" && !isCovered) ?? [];
  const isOpaque = suites.some(({ tests, status }) => !tests && status === "passed");
  // A config request has no test cases.
  const hasCases = state.small || evidence.some(({ spec }) => spec.id === "test-cases");
  const proving = (proof?.tests.proving ?? []).filter(({ file }) => file !== "");
  return acceptance.map((item): ItemProof => {
    const { id } = item;
    if (isManual(item) || !hasCases) return { id, status: "claimed", tests: [] };
    const isSole = acceptance.length === 1 && proving.length > 0;
    const own = (names.get(id) ?? [])
      .map((name) => ({
        name,
        ...(proof?.named[name] ?? { status: "missing" as const, tests: [] }),
      }))
      // The only item has the proving tests for its own, whatever the plan had called them.
      .filter(({ status }) => !isSole || status !== "missing");
    const all = [...(isSole ? proving : []), ...own.flatMap(({ tests }) => tests)];
    const tests = uniqueBy(all, keyOf)
      .slice(0, 10)
      .map(({ file, name }) => ({ file, name }));
    const wrong = own.flatMap(({ name, status }) =>
      status === "passed" || status === "proving" ? [] : `\`${name}\`, ${faults[status]}`,
    );
    if (isOpaque && own.every(({ status }) => status === "missing") && !isSole)
      return { id, status: "claimed", tests: [] };
    if (wrong.length > 0)
      return { id, status: "unproven", tests, why: `names ${nameSome(wrong, 2)}` };
    if (tests.length === 0) return { id, status: "unproven", tests, why: "names no test" };
    return {
      id,
      status: isSole || own.some(({ status }) => status === "proving") ? "proven" : "tested",
      tests,
    };
  });
}

/** The ids of the items that a document gives a case or a result for. A small request's review has those that no test shows. */
export function idsAnsweredBy(request: RequestFacts, { id, form }: EvidenceSpec): string[] {
  if (form === "cases" || form === "report") return request.acceptance.map((item) => item.id);
  const isSole = request.state.small && id === "code-review";
  const items = isSole ? acceptanceOf(request, request.state.proofs.at(-1)) : [];
  return items.flatMap((item) => (item.status === "claimed" ? item.id : []));
}

/** What QA, or a small request's review, says of each item. */
export function resultsOf(request: RequestFacts): Results["results"] {
  const id = request.state.small ? "code-review" : "test-report";
  const lines = request.evidence.find(({ spec }) => spec.id === id)?.lines ?? [];
  return readResults(
    lines,
    request.acceptance.map((item) => item.id),
  ).results;
}
