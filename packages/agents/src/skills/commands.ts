import { parseLines } from "@peaks/text";
import { parse } from "shell-quote";

export interface CommandLine {
  line: number;
  text: string;
}

/** Stands in for each `<placeholder>` and `$VARIABLE`. It is a valid id, number and text. */
export const PLACEHOLDER = "0";

/** The `peaks` commands in a document's code blocks and code spans. */
export function commandLines(document: string): CommandLine[] {
  return parseLines(document).flatMap(({ number, raw, text, fenced }) => {
    const code = fenced ? [raw.trim()] : text.split("`").filter((_, index) => index % 2 === 1);
    return code
      .filter((each) => each.startsWith("peaks "))
      .map((each) => ({ line: number, text: each }));
  });
}

/** The arguments that a shell would hand to peaks: those before any redirection, pipe or comment. */
export function argumentsOf(text: string): string[] {
  const filled = text.replace(/<\w[^<>]{0,200}>/g, PLACEHOLDER);
  const words: string[] = [];
  for (const word of parse(filled, () => PLACEHOLDER).slice(1)) {
    if (typeof word === "string") words.push(word);
    else if ("pattern" in word) words.push(word.pattern);
    else break;
  }
  return words;
}
