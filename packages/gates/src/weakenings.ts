import { redact } from "@peaks/text";
import { kindOf, sibling } from "./check-names.js";
import type { RequestFacts, Rules } from "./facts.js";
import type { Policy } from "./ledger/events.js";
import type { Question, RequestState } from "./ledger/state.js";
import { itemHashes } from "./seals.js";

// A weakening makes the proof easier than it was agreed to be, so it needs the user's word in every mode.

/** A check without where its interpreter lies: `.venv/bin/python -m pytest` is `python -m pytest`. */
function whatItRuns(definition = ""): string {
  return definition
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

/** Every weakening that stands, approved or not. Those of the checks are known only from `rules`. */
export function weakenings(request: RequestFacts, rules?: Rules): Question[] {
  return [
    ...(rules ? alteredRules(request.state, rules) : []).map(
      (question): Question => ({ about: "checks", question }),
    ),
    ...alteredItems(request).map((question): Question => ({ about: "items", question })),
  ];
}

/** The questions and approvals whose weakening is known to have been undone. */
export function lapsed(request: RequestFacts, rules?: Rules): Question[] {
  const { questions, approvals } = request.state;
  const judged = [...questions, ...approvals].filter(
    ({ about }) =>
      (about === "items" && request.acceptance.length > 0) || (about === "checks" && rules),
  );
  const standing =
    judged.length > 0 ? weakenings(request, rules).map(({ question }) => question) : [];
  return judged.filter(({ question }) => !standing.includes(question));
}
