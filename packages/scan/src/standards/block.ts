import { damagedFile, standardsLayout } from "@peaks/runtime-fs";
import type { BlockParts } from "@peaks/text";
import { appendLines, lineEnding, splitBlock } from "@peaks/text";

const { marker } = standardsLayout;
const START = `<!-- ${marker}:start -->`;
const END = `<!-- ${marker}:end -->`;

function partsOf(path: string, text: string): BlockParts | undefined {
  const parts = splitBlock(text, marker);
  if (typeof parts !== "number") return parts;
  throw damagedFile(path, `it must have one ${START} line and then one ${END} line.`, parts);
}

/** The lines between the markers, if the document has them. */
export function readBlock(path: string, text: string): string[] | undefined {
  return partsOf(path, text)
    ?.body.split(/\r\n|\n|\r/)
    .slice(0, -1);
}

/** The document with these lines between the markers, which are added at its end if it has none. */
export function writeBlock(path: string, text: string, lines: readonly string[]): string {
  const parts = partsOf(path, text);
  if (parts) {
    const body = lines.map((line) => line + lineEnding(parts.start)).join("");
    return parts.before + parts.start + body + parts.end + parts.after;
  }
  const written = appendLines(text, [...(text === "" ? [] : [""]), START, ...lines, END]);
  if (splitBlock(written, marker)) return written;
  throw damagedFile(path, "it ends inside a code fence. Close the fence.");
}
