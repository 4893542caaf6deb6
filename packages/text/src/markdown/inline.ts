const DECORATION = "*_` \t\u00A0\u3000";

/** A key or a value without the bold, italics, backticks and spaces around it. */
export function plain(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && DECORATION.includes(text.charAt(start))) start++;
  while (end > start && DECORATION.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

/** The form in which keys and headings are compared: plain, lower case, single spaces. */
export function normalize(text: string): string {
  return plain(text).toLowerCase().replace(/\s+/g, " ");
}

/** Users' text on one line of a document, where it can add no line and open no comment. */
export function oneLine(text: string): string {
  return text
    .replace(/(?:[^!-~\u00A1-\uFFFF]|\s)+/g, " ")
    .replaceAll("<!--", "<! --")
    .trim();
}

/** Users' text as a list item, where it cannot open a code fence either. */
export function bullet(text: string): string {
  return `- ${oneLine(text).replace(/^(```|~~~)/, "\\$1")}`;
}
