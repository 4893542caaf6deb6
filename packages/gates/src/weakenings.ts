import { hashText, redact, titleOf } from "@peaks/text";
import type { Observations } from "./attempt.js";
import { kindOf, sibling } from "./check-names.js";
import { isManual } from "./documents/prd.js";
import type { RequestFacts, Rules } from "./facts.js";
import type { Policy } from "./ledger/events.js";
import type { Question, RequestState } from "./ledger/state.js";
import type { Proof, Test } from "./proof/proof.js";
import { itemHashes } from "./seals.js";

// A weakening makes the proof easier than it was agreed to be, so it needs the user's word in every mode.

/** A check without where its interpreter lies: `.venv/bin/python -m pytest` is `python -m pytest`. */
function whatItRuns(definition = ""): string {
  return redact(definition)
    .replace(/[^\s(]*venv[\\/](?:bin|Scripts)[\\/]([\w-]+)(?:\.exe)?/g, "$1")
    .replace(/\b(uv|poetry|pdm|pipenv) run /g, "")
    .replace(/\bpython3\b(?!\.)/g, "python");
}

function alteredChecks(
  before: Policy["checks"],
  now: Policy["checks"],
  isRefactor: boolean,
): string[] {
  const differs = (name: string): boolean => whatItRuns(before[name]) !== whatItRuns(now[name]);
  const matters = (name: string): boolean => {
    // The full suite stands in for changed-only tests.
    if (kindOf(name) === "testChanged") return !differs(sibling(name, "test")) && name in now;
    return kindOf(name) !== "coverage" || isRefactor;
  };
  return Object.entries(before)
    .filter(([name]) => differs(name) && matters(name))
    .map(([name, was]) =>
      now[name]
        ? `The ${name} check changed from \`${was}\` to \`${now[name]}\`.`
        : `The ${name} check, \`${was}\`, was removed.`,
    );
}

function alteredRules({ policy, type }: RequestState, { policy: now, nested }: Rules): string[] {
  const isRefactor = type === "refactor";
  const isLowered = policy && isRefactor && now.refactorCoverage < policy.refactorCoverage;
  return [
    ...alteredChecks(
      { ...nested?.before, ...policy?.checks },
      { ...nested?.after, ...now.checks },
      isRefactor,
    ),
    ...(isLowered
      ? [`refactorCoverage was lowered from ${policy.refactorCoverage} to ${now.refactorCoverage}.`]
      : []),
  ];
}

function alteredItems({ state: { agreed }, acceptance }: RequestFacts): string[] {
  // A PRD with no items at all is refused as unfilled.
  return (acceptance.length > 0 ? agreed : []).flatMap((old) => {
    const item = acceptance.find(({ id }) => id === old.id);
    if (!item) return `The PRD no longer has ${old.id}.`;
    const [was, is] = item.text === old.text ? [] : itemHashes([old, item]);
    return was === is ? [] : `${old.id} was reworded from "${old.text}" to "${redact(item.text)}".`;
  });
}

/** An item that no test is to show, unless its work definition said so. */
function manualItems({ state: { work, givenManual = [] }, acceptance }: RequestFacts): string[] {
  return acceptance
    .filter((item) => isManual(item) && !(work && givenManual.includes(redact(item.text))))
    .map(({ id, text }) => `${id} is marked (manual), so no test will show it: "${redact(text)}".`);
}

const MAX_TEST_QUESTIONS = 8;

/** A sentence for each of the first tests, and one for the rest that changes whenever they do. */
function aboutEach(
  tests: readonly Test[],
  sentence: (test: Test) => string,
  rest: string,
): string[] {
  const more = tests.slice(MAX_TEST_QUESTIONS);
  const mark = hashText(more.map(titleOf).join("\n")).slice(0, 6);
  return [
    ...tests.slice(0, MAX_TEST_QUESTIONS).map(sentence),
    ...(more.length > 0
      ? [`${more.length} more ${rest}, which \`peaks prove --all\` lists (${mark}).`]
      : []),
  ];
}

function alteredTests({ type }: RequestState, { tests }: Proof): string[] {
  return [
    ...aboutEach(
      tests.lost,
      (test) => `The test ${titleOf(test)} failed with this change, and is now ${test.message}.`,
      "tests are lost",
    ),
    ...aboutEach(
      type === "refactor" ? tests.rewritten : [],
      (test) => `The test ${titleOf(test)} had to be rewritten, though a refactor keeps behaviour.`,
      "tests are rewritten",
    ),
  ];
}

type Seen = Pick<Observations, "rules" | "proof">;

/** Every weakening that stands, approved or not. Those of the checks and tests are known only from what was `seen`. */
export function weakenings(request: RequestFacts, { rules, proof }: Seen = {}): Question[] {
  const about = (what: Question["about"], questions: string[]): Question[] =>
    questions.map((question) => ({ about: what, question }));
  return [
    ...about("checks", rules ? alteredRules(request.state, rules) : []),
    ...about("tests", proof ? alteredTests(request.state, proof) : []),
    ...about("items", [...alteredItems(request), ...manualItems(request)]),
  ];
}

/** The questions and approvals whose weakening is known to have been undone. */
export function lapsed(request: RequestFacts, seen: Seen): Question[] {
  const { questions, approvals } = request.state;
  const isKnown: Partial<Record<Question["about"], unknown>> = {
    items: request.acceptance.length > 0,
    checks: seen.rules,
    tests: seen.proof,
  };
  const judged = [...questions, ...approvals].filter(({ about }) => isKnown[about]);
  const standing =
    judged.length > 0 ? weakenings(request, seen).map(({ question }) => question) : [];
  return judged.filter(({ question }) => !standing.includes(question));
}

/** Whether the user has agreed to every lost test of a proof. */
export function lossesAreApproved({ state }: RequestFacts, proof: Proof): boolean {
  return alteredTests(state, proof).every((question) =>
    state.approvals.some((each) => each.question === question),
  );
}
