import { type Line, nameSome, section } from "@peaks/text";
import type { EvidenceSpec } from "./evidence-table.js";
import { lint } from "./lint.js";
import { acceptanceResults, statedVerdict, verdictLines } from "./review.js";
import { hasText, saying } from "./text.js";

/** Why a file that exists still counts as missing, if it does. */
export function whyMissing(lines: readonly Line[]): string | undefined {
  const gap = lint(lines).find(({ severity }) => severity === "error");
  if (gap) return `is not filled in (line ${gap.line}: ${gap.reason})`;
  return hasText(lines) || statedVerdict(lines) ? undefined : "has no text";
}

type Rule = (lines: readonly Line[], acceptanceIds: readonly string[]) => (string | false)[];

const forms: Record<EvidenceSpec["form"], Rule> = {
  text: () => [],
  analysis: (lines) =>
    ["Root cause", "Fix approach"].map(
      (part) => !hasText(section(lines, part)) && `has no text under "## ${part}"`,
    ),
  cases: (lines, ids) => {
    const text = lines.map((line) => line.text).join("\n");
    const uncovered = ids.filter(
      (id) => !new RegExp(`(?<![a-z\\d])${id.replaceAll(".", "\\.")}(?!\\d)`, "i").test(text),
    );
    return [uncovered.length > 0 && `has no case for ${nameSome(uncovered, 10)}`];
  },
  review: (lines) => {
    const stating = new Set(verdictLines(lines).map(({ line }) => line));
    return [
      saying(lines).every(({ number }) => stating.has(number)) &&
        "says nothing about what was reviewed",
      !statedVerdict(lines) && 'has no line "verdict: pass", "verdict: warn" or "verdict: block"',
    ];
  },
  report: (lines, ids) => {
    const results = acceptanceResults(lines);
    const silent = ids.filter((id) => !results.has(id));
    return [
      silent.length > 0 &&
        `has no result for ${nameSome(silent, 10)}, such as "- ${silent[0]}: pass" (or fail, blocked, unverified)`,
      !statedVerdict(lines) &&
        'has no line "verdict: pass", "verdict: return-to-rd" or "verdict: blocked"',
    ];
  },
};

/** What a piece of evidence lacks of what it must hold. */
export function evidenceFaults(
  spec: EvidenceSpec,
  lines: readonly Line[],
  acceptanceIds: readonly string[],
): string[] {
  return forms[spec.form](lines, acceptanceIds).filter((fault) => fault !== false);
}
