import { type Line, parseItem } from "@peaks/markdown";
import { oncePerDocument } from "./once.js";

export interface LintFinding {
  line: number;
  severity: "error" | "warning";
  reason: string;
}

const htmlTags = new Set(
  `a abbr article aside audio b blockquote body br button canvas caption center cite code col dd del
  details dialog div dl dt em fieldset figcaption figure font footer form h1 h2 h3 h4 h5 h6 head header
  hr html i iframe img input ins kbd label legend li link main mark meta nav noscript ol option p
  picture pre progress q s samp script section select slot small source span strong style sub summary
  sup svg table tbody td template textarea tfoot th thead title tr u ul var video wbr`.split(/\s+/),
);

/** Whether the text between `<` and `>` is markup or a link rather than a gap to fill in. */
function isMarkup(inner: string, line: string): boolean {
  if (/^[a-z][\w+.-]+:\S+$|^[^\s@]+@[^\s@]+$|\/$|\s[\w:@-]+=\S/i.test(inner)) return true;
  const [name = "", ...attributes] = inner.split(/\s+/);
  const flags = attributes.every((each) =>
    /^(open|disabled|checked|required|hidden|controls)$/.test(each),
  );
  return flags && (htmlTags.has(name.toLowerCase()) || line.includes(`</${name}>`));
}

/** peaks writes these lines itself, from users' words. */
const quotesUser = /^- (title:|transition note )/;

function prose({ text }: Line): string {
  return quotesUser.test(text) ? "" : text.replace(/``(?:[^`]|`(?!`))+``|`[^`]+`/g, "code");
}

function placeholder(text: string): string | undefined {
  // After a word it is a type's argument, after `](` a link, and after a backslash plain text.
  const gaps = text.matchAll(
    /(?<![\w\\]|\]\(|::)<((?:[a-zA-Z…]|\d[\d-]* [a-z]|\.\.\.|[\u00C0-\uFFFF])[^<>]{0,200})(?<![\s=-])>/g,
  );
  return [...gaps].find(([, inner = ""]) => !isMarkup(inner, text))?.[0];
}

function lintLine(line: Line): LintFinding | [] {
  const found = (severity: LintFinding["severity"], reason: string): LintFinding => ({
    line: line.number,
    severity,
    reason,
  });
  if (!/[<…]|\.\.\.|TBD|TODO/.test(line.text)) return [];
  const text = prose(line);
  const gap = placeholder(text);
  if (gap) return found("error", `unfilled placeholder ${gap}`);
  if (/^(\.{3}|…+)$/.test(parseItem(line)?.text ?? "")) return found("error", 'bare "..." bullet');
  const marker = /\b(TBD|TODO)\b/.exec(text)?.[0];
  return marker ? found("warning", `${marker} left in the text`) : [];
}

/** Finds what a writer has left unfilled. */
export const lint: (lines: readonly Line[]) => readonly LintFinding[] = oncePerDocument((lines) =>
  lines.flatMap(lintLine),
);

/** Users' words made safe to put in a document that will be linted. */
export function escapePlaceholders(text: string): string {
  return text
    .split(/(`[^`]+`)/)
    .map((part, index) => (index % 2 === 1 ? part : part.replace(/(?<![\w\\])</g, "\\<")))
    .join("");
}
