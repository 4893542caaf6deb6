import { type Line, parseItem } from "@peaks/text";
import { memoize } from "./memoize.js";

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

/** What stands between `<` and `>` in markup of any name. */
const markupShapes = [
  /^[a-z][\w+.-]+:\S+$/i, // an autolink
  /^[^\s@]+@[^\s@]+$/, // an address
  /\/$/, // a tag that closes itself
  /\s[\w:@-]+=\S/, // a tag with an attribute
];
const BARE_ATTRIBUTE = /^(open|disabled|checked|required|hidden|controls)$/;

/** Whether the text between `<` and `>` is markup or a link rather than a gap to fill in. */
function isMarkup(inner: string, line: string): boolean {
  if (markupShapes.some((shape) => shape.test(inner))) return true;
  const [name = "", ...attributes] = inner.split(/\s+/);
  const isTag = htmlTags.has(name.toLowerCase()) || line.includes(`</${name}>`);
  return isTag && attributes.every((each) => BARE_ATTRIBUTE.test(each));
}

/** peaks writes these lines itself, from users' words. */
const QUOTES_USER = /^- (title:|transition note )/;
const CODE_SPAN = /``(?:[^`]|`(?!`))+``|`[^`]+`/g;

function prose({ text }: Line): string {
  return QUOTES_USER.test(text) ? "" : text.replace(CODE_SPAN, "code");
}

const ANGLED = new RegExp(
  [
    // After a word it is a type's argument, after `](` a link, and after a backslash plain text.
    /(?<![\w\\]|\]\(|::)</,
    // It starts with a word, an ellipsis or a count of things, unlike `<5` and `< b`.
    /((?:[a-zA-Z…\u00C0-\uFFFF]|\.\.\.|\d[\d-]* [a-z])[^<>]{0,200})/,
    // It does not end in a comparison or an arrow.
    /(?<![\s=-])>/,
  ]
    .map(({ source }) => source)
    .join(""),
  "g",
);

function placeholder(text: string): string | undefined {
  return [...text.matchAll(ANGLED)].find(([, inner = ""]) => !isMarkup(inner, text))?.[0];
}

/** A skeleton's gap fills its line, after any bullet or key. `--port <number>` and `<Cart>` in a sentence are prose. */
function isLeftBlank(text: string): boolean {
  return (
    /^[\s#>*+|-]*(\d+[.)] )?(\[.\] )?([*`]*[\w -]{1,24}[*`]*[:：][*` ]*)?(<(?![A-Z][a-z]\w*>)[^<>]*>[\s|.*`—-]*)+$/.test(
      text,
    ) || /<what you ran and saw>|<pass, /.test(text)
  );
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
  if (gap && isLeftBlank(text)) return found("error", `unfilled placeholder ${gap}`);
  if (gap) return found("warning", `${gap} may be an unfilled placeholder`);
  if (/^(\.{3}|…+)$/.test(parseItem(line)?.text ?? "")) return found("error", 'bare "..." bullet');
  const marker = /\b(TBD|TODO)\b/.exec(text)?.[0];
  return marker ? found("warning", `${marker} left in the text`) : [];
}

/** Finds what a writer has left unfilled. */
export const lint: (lines: readonly Line[]) => readonly LintFinding[] = memoize(
  (lines: readonly Line[]) => lines.flatMap(lintLine),
);

/** Users' words made safe to put in a document that will be linted. */
export function escapePlaceholders(text: string): string {
  return text
    .split(/(`[^`]+`)/)
    .map((part, index) => (index % 2 === 1 ? part : part.replace(/(?<![\w\\])</g, "\\<")))
    .join("");
}
