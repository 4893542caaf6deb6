import { redact } from "@peaks/text";
import type { RequestFacts, Rules } from "./facts.js";
import type { Policy } from "./ledger/events.js";
import type { Question } from "./ledger/state.js";
import { itemHashes } from "./seals.js";

// A weakening makes the proof easier than it was agreed to be, so it needs the user's word in every mode.

function alteredChecks(before: Policy, now: Policy, isRefactor: boolean): string[] {
  const differs = (name: string): boolean => before.checks[name] !== now.checks[name];
  const matters = (name: string): boolean => {
    // Changed-only tests follow from the test script, and the full suite stands in for them.
    if (name === "testChanged") return !differs("test") && name in now.checks;
    return name !== "coverage" || isRefactor;
  };
  const checks = Object.entries(before.checks)
    .filter(([name]) => differs(name) && matters(name))
    .map(([name, was]) =>
      now.checks[name]
        ? `The ${name} check changed from \`${was}\` to \`${now.checks[name]}\`.`
        : `The ${name} check, \`${was}\`, was removed.`,
    );
  const lowered = isRefactor && now.refactorCoverage < before.refactorCoverage;
  return lowered
    ? [
        ...checks,
        `refactorCoverage was lowered from ${before.refactorCoverage} to ${now.refactorCoverage}.`,
      ]
    : checks;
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
  const { policy, type } = request.state;
  const checks = policy && rules ? alteredChecks(policy, rules.policy, type === "refactor") : [];
  return [
    ...[...checks, ...(rules?.alteredScripts ?? [])].map(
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
