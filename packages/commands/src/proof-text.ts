import type { ItemProof, ListName } from "@peaks/gates";
import {
  type CheckResult,
  describeTests,
  holds,
  listLabels,
  listNames,
  type Test,
} from "@peaks/gates";
import { count, oneLine, titleOf } from "@peaks/text";
import type { ProofReport } from "@peaks/workflow";

const meanings: Record<ListName, string> = {
  proving: "fail without the change, pass with it",
  broken: "fail with the change",
  lost: "failed with the change, and no longer say so",
  rewritten: "had to be changed to pass",
  removed: "gone or renamed, though they would still pass",
  alreadyFailing: "fail without the change too",
  flaky: "passed and failed on the same code",
};

const marks: Record<ListName, string> = {
  proving: "✓",
  broken: "✗",
  lost: "✗",
  rewritten: "~",
  removed: "-",
  alreadyFailing: "!",
  flaky: "?",
};

const heading = (name: ListName): string =>
  listLabels[name].replace(/^./, (first) => first.toUpperCase());

function remarkOn(name: ListName, { message, byNotLoading, oldName }: Test): string {
  if (name === "lost") return ` (${message})`;
  if (oldName) return ` (was ${oldName})`;
  return byNotLoading ? " (by not loading)" : "";
}

function checkLine(result: CheckResult): string {
  const { name, status, tests, excused, isCovered } = result;
  if (isCovered) return `${name}: run by a wider check`;
  const basis = tests
    ? describeTests(tests)
    : status === "passed" && name.endsWith("test")
      ? "passed, by its exit status alone"
      : status;
  return `${name}: ${basis}${excused && !tests ? ", as it does without the change" : ""}`;
}

/** A rewritten test's old text beside its new. */
export function rewriteLines({ before, after }: Test): string[] {
  const signed = (sign: string, text = ""): string[] =>
    text ? text.split("\n").map((line) => `${sign} ${line}`) : [];
  return [...signed("-", before), ...signed("+", after)];
}

const statusNotes: Partial<Record<ItemProof["status"], string>> = {
  tested: " (its tests pass without the change too)",
  claimed: " (no test result shows it)",
};

export function itemLines({
  id,
  status,
  tests,
  why,
  text,
}: ItemProof & { text?: string }): string[] {
  return [
    `${id} ${status}${text ? `: ${oneLine(text)}` : ""}${why ? ` (it ${why})` : ""}${statusNotes[status] ?? ""}`,
    ...tests.map((test) => `  ${titleOf(test)}`),
  ];
}

const indent = (lines: readonly string[], by = "  "): string[] => lines.map((line) => by + line);

function summary({ verdict, counts, type }: ProofReport): string {
  if (verdict !== "proven") return verdict === "failing" ? "Failing." : "Not proven.";
  if (counts.proving === 0)
    return `Proven: nothing is broken, and this ${type} needs no test that fails without it.`;
  return `Proven: ${count(counts.proving, "test")} ${counts.proving === 1 ? "fails" : "fail"} without this change, and it breaks none.`;
}

function footer({ type, changedFiles, base }: ProofReport): string {
  return `A ${type} of ${count(changedFiles, "file")}${base ? `, compared with ${base.slice(0, 7)}` : ""}.`;
}

export function proofText(report: ProofReport): string[] {
  const { verdict, tests, counts, checks, doubts, acceptance = [] } = report;
  const lists = listNames.flatMap((name) => {
    const rows = tests[name].flatMap((test) => [
      `${marks[name]} ${titleOf(test)}${remarkOn(name, test)}`,
      ...(name === "rewritten" ? indent(rewriteLines(test)) : []),
    ]);
    const more =
      counts[name] > tests[name].length
        ? [`and ${counts[name] - tests[name].length} more (--all lists them)`]
        : [];
    // A check's own lines name its broken tests, with what they said.
    return counts[name] > 0 && name !== "broken"
      ? ["", `${heading(name)}: ${meanings[name]}`, ...indent([...rows, ...more])]
      : [];
  });
  const results = checks.flatMap((result) => [
    checkLine(result),
    ...(holds(result)
      ? []
      : indent([...(result.detail?.split("\n") ?? []), ...(result.log ? [result.log] : [])])),
  ]);
  return [
    ...(verdict === "proven" ? [summary(report)] : []),
    ...lists,
    ...(acceptance.length > 0 ? ["", "Acceptance", ...indent(acceptance.flatMap(itemLines))] : []),
    ...(results.length > 0 ? ["", "Checks", ...indent(results)] : []),
    ...(verdict !== "unproven" && doubts.length > 0 ? ["", ...doubts] : []),
    "",
    footer(report),
  ];
}

/** Users' text as inline code, whatever backticks it holds. */
function code(text: string): string {
  const fence = "`".repeat(
    Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1,
  );
  return fence.length > 1 ? `${fence} ${oneLine(text)} ${fence}` : `\`${oneLine(text)}\``;
}

/** Users' text as prose in which nothing is markup. */
const prose = (text: string): string => oneLine(text).replace(/[\\`*_[\]<>|#@]/g, "\\$&");

/** A pull request's description. */
export function proofMarkdown(report: ProofReport): string[] {
  const { title, tests, counts, checks, doubts, acceptance = [], agreed = [] } = report;
  const part = (name: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", `### ${name}`, "", ...lines] : [];
  const items = acceptance.flatMap(({ id, status, text, tests: own }) => [
    `- **${id}, ${status}:** ${prose(text)}`,
    ...own.map((test) => `  - ${code(titleOf(test))}`),
  ]);
  const rowsOf = (name: ListName): string[] => [
    ...tests[name].flatMap((test) => {
      const diff = name === "rewritten" ? rewriteLines(test) : [];
      return [
        `- ${code(titleOf(test))}${prose(remarkOn(name, test)).replace(/^\(/, " (")}`,
        ...indent(diff.length > 0 ? ["```diff", ...diff, "```"] : []),
      ];
    }),
    ...(counts[name] > tests[name].length
      ? [`- and ${counts[name] - tests[name].length} more`]
      : []),
  ];
  const onWord = [
    ...acceptance
      .filter(({ status }) => status === "claimed")
      .map(({ id }) => `${id} has no test to show it.`),
    ...agreed,
    "That each test expects the right thing is for a reviewer to judge.",
  ];
  return [
    `## ${prose(title ?? "Proof")}`,
    "",
    `${summary(report)} ${footer(report)}`,
    ...part("Acceptance", items),
    ...listNames.flatMap((name) => part(`${heading(name)}: ${meanings[name]}`, rowsOf(name))),
    ...part(
      "Checks",
      [...checks.map(checkLine), ...doubts].map((line) => `- ${prose(line)}`),
    ),
    ...part(
      "What rests on someone's word",
      onWord.map((line) => `- ${prose(line)}`),
    ),
  ];
}
