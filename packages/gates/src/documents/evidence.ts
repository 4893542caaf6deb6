import { type Line, nameSome, parseLines, section, uniqueBy } from "@peaks/text";
import type { Doubt } from "./entries.js";
import type { EvidenceSpec } from "./evidence-table.js";
import { readFindings } from "./finding.js";
import { lint } from "./lint.js";
import { readResults } from "./results.js";
import { statedVerdict, verdictDoubts, verdictLines } from "./review.js";
import { hasText, saying } from "./text.js";
import { unratedDoubts } from "./unrated.js";

/** Why a file that exists still counts as missing, if it does. */
export function whyMissing(lines: readonly Line[]): string | undefined {
  const gap = lint(lines).find(({ severity }) => severity === "error");
  if (gap) return `is not filled in (line ${gap.line}: ${gap.reason})`;
  return hasText(lines) || statedVerdict(lines) ? undefined : "has no text";
}

/** What a document has to answer for. */
export interface Scope {
  /** The acceptance ids that it gives cases or results for. */
  ids: readonly string[];
  /** The changed files, of which a review names one. */
  files: readonly string[];
}

type Rule = (lines: readonly Line[], scope: Scope) => (string | false)[];

function lacksResults(lines: readonly Line[], { ids }: Scope): string | false {
  const { results, doubts } = readResults(lines, ids);
  const silent = ids.filter((id) => !results.has(id) && !doubts.some((doubt) => doubt.id === id));
  return (
    silent.length > 0 &&
    `has no result for ${nameSome(silent, 10)}, such as "- ${silent[0]}: pass" (or fail, blocked, unverified)`
  );
}

const choices = { review: "warn, block", report: "return-to-rd, blocked" };

function lacksVerdict(lines: readonly Line[], form: keyof typeof choices): string | false {
  return verdictLines(lines).length === 0 && `has no line "verdict: pass" (or ${choices[form]})`;
}

function namesFile(lines: readonly Line[], files: readonly string[]): boolean {
  const text = lines
    .map((line) => (line.fenced ? line.raw : line.text))
    .join("\n")
    .replaceAll("\\_", "_")
    .normalize();
  const stands = (name: string): boolean =>
    text
      .split(name)
      .some(
        (before, at, parts) =>
          at < parts.length - 1 && !/[\w-]$/.test(before) && !/^\w/.test(parts[at + 1] ?? ""),
      );
  return files.some((path) =>
    stands(
      path
        .slice(path.lastIndexOf("/") + 1)
        .replace(/\p{Cs}/gu, "\uFFFD")
        .normalize(),
    ),
  );
}

const forms: Record<EvidenceSpec["form"], Rule> = {
  text: () => [],
  analysis: (lines) =>
    ["Root cause", "Fix approach"].map(
      (part) => !hasText(section(lines, part)) && `has no text under "## ${part}"`,
    ),
  cases: (lines, { ids }) => {
    const text = lines.map((line) => line.text).join("\n");
    const uncovered = ids.filter(
      (id) => !new RegExp(`(?<![a-z\\d])${id.replaceAll(".", "\\.")}(?!\\d)`, "i").test(text),
    );
    return [uncovered.length > 0 && `has no case for ${nameSome(uncovered, 10)}`];
  },
  review: (lines, scope) => {
    const { files } = scope;
    const stating = new Set(verdictLines(lines).map(({ line }) => line));
    return [
      saying(lines).every(({ number }) => stating.has(number))
        ? "says nothing about what was reviewed"
        : files.length > 0 &&
          !namesFile(lines, files) &&
          `names none of the changed files that it examined, such as ${files[0]}`,
      lacksResults(lines, scope),
      lacksVerdict(lines, "review"),
    ];
  },
  report: (lines, scope) => [lacksResults(lines, scope), lacksVerdict(lines, "report")],
};

/** What a piece of evidence lacks of what it must hold. */
export function evidenceFaults(spec: EvidenceSpec, lines: readonly Line[], scope: Scope): string[] {
  return forms[spec.form](lines, scope).filter((fault) => fault !== false);
}

/** A code fence or a comment that is never closed hides the rest of its document. */
export function unclosedDoubts(lines: readonly Line[]): Doubt[] {
  const last = lines.findLastIndex(({ text }) => text !== "");
  const tail = lines.slice(Math.max(0, last)).filter(({ raw }) => raw.trim() !== "");
  const opening = tail.find(({ raw, text }) => raw.trimEnd() !== text);
  if (
    !opening ||
    tail.length < 2 ||
    parseLines([...lines.map(({ raw }) => raw), "end"].join("\n")).at(-1)?.text
  )
    return [];
  return [
    {
      line: opening.number,
      problem: "opens a code fence or a comment that is never closed",
      form: "its end",
    },
  ];
}

/** The lines of a review or a report that cannot be read for sure. Under a verdict against the work, no finding can change the outcome. */
export function evidenceDoubts(
  form: EvidenceSpec["form"],
  lines: readonly Line[],
  ids: readonly string[],
): Doubt[] {
  if (form !== "review" && form !== "report") return [];
  const isAdverse = /block|return/.test(statedVerdict(lines) ?? "");
  const doubts = [
    ...unclosedDoubts(lines),
    ...verdictDoubts(lines, choices[form]),
    ...readResults(lines, ids).doubts,
    ...(isAdverse ? [] : [...readFindings(lines).doubts, ...unratedDoubts(lines)]),
  ];
  return uniqueBy(doubts, ({ line }) => `${line}`).sort((a, b) => a.line - b.line);
}
