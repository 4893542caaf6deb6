import type { ItemProof, ListName } from "@peaks/gates";
import {
  type CheckResult,
  describeTests,
  holds,
  listLabels,
  listMeanings,
  listNames,
  type Test,
} from "@peaks/gates";
import { capitalize, count, oneLine, present, titleOf } from "@peaks/text";
import type { ProofReport } from "@peaks/workflow";
import { indent, more } from "./text.js";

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
  `${capitalize(listLabels[name])}: ${listMeanings[name]}`;

function remarkOn(name: ListName, { message, byNotLoading, oldName }: Test): string {
  if (name === "lost") return ` (${message})`;
  if (oldName) return ` (was ${oldName})`;
  return byNotLoading ? " (by not loading)" : "";
}

function checkLine(result: CheckResult): string {
  const { name, status, tests, excused, isCovered } = result;
  if (isCovered) return `${name}: run by a wider check`;
  if (tests) return `${name}: ${describeTests(tests)}`;
  const isBare = status === "passed" && name.endsWith("test");
  return `${name}: ${isBare ? "passed, by its exit status alone" : status}${excused ? ", as it does without the change" : ""}`;
}

/** A rewritten test's old text beside its new. */
export function rewriteLines({ before, after }: Test): string[] {
  const signed = (sign: string, text = ""): string[] =>
    text ? text.split("\n").map((line) => `${sign} ${line}`) : [];
  return [...signed("-", before), ...signed("+", after)];
}

const statusNotes: Partial<Record<ItemProof["status"], string>> = {
  tested: " (its tests pass, but none proves the change)",
  claimed: " (no test result shows it)",
};

export function itemLines(item: ItemProof & { text?: string }): string[] {
  const { id, status, tests, why, text } = item;
  return [
    `${id} ${status}${text ? `: ${oneLine(text)}` : ""}${why ? ` (it ${why})` : ""}${statusNotes[status] ?? ""}`,
    ...indent(tests.map(titleOf)),
  ];
}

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
  const part = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", title, ...indent(lines)] : [];
  const rowsOf = (name: ListName): string[] => [
    ...tests[name].flatMap((test) => [
      `${marks[name]} ${titleOf(test)}${remarkOn(name, test)}`,
      ...(name === "rewritten" ? indent(rewriteLines(test)) : []),
    ]),
    ...present(more(counts[name] - tests[name].length)),
  ];
  const results = checks.flatMap((result) => {
    const causes = [...(result.detail?.split("\n") ?? []), ...present(result.log)];
    return [checkLine(result), ...(holds(result) ? [] : indent(causes))];
  });
  return [
    ...(verdict === "proven" ? [summary(report)] : []),
    // A check's own lines name its broken tests, with what they said.
    ...listNames.flatMap((name) => (name === "broken" ? [] : part(heading(name), rowsOf(name)))),
    ...part("Acceptance", acceptance.flatMap(itemLines)),
    ...part("Checks", results),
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
  const item = (line: string): string => `- ${prose(line)}`;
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
    ...listNames.flatMap((name) => part(heading(name), rowsOf(name))),
    ...part("Checks", [...checks.map(checkLine), ...doubts].map(item)),
    ...part("What rests on someone's word", onWord.map(item)),
  ];
}
