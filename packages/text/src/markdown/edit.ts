/** The line ending that a document uses. */
export function lineEnding(document: string): string {
  return /\r\n|\n|\r/.exec(document)?.[0] ?? "\n";
}

/** Text and line endings in turn, after any BOM. */
function pieces(document: string): { bom: string; parts: string[] } {
  const bom = document.startsWith("\uFEFF") ? "\uFEFF" : "";
  return { bom, parts: document.slice(bom.length).split(/(\r\n|\n|\r)/) };
}

/** Rewrites one line, counted from 1. Every other byte stays. */
export function editLine(document: string, number: number, edit: (raw: string) => string): string {
  const { bom, parts } = pieces(document);
  const index = (number - 1) * 2;
  parts[index] = edit(parts[index] ?? "");
  return bom + parts.join("");
}

/** Adds lines below line `number`, in the document's own line ending. */
export function insertAfter(document: string, number: number, lines: readonly string[]): string {
  return editLine(document, number, (raw) => [raw, ...lines].join(lineEnding(document)));
}

/** Adds lines at the end, in the document's own line ending. */
export function appendLines(document: string, lines: readonly string[]): string {
  const end = lineEnding(document);
  const gap = document === "" || /[\r\n]$/.test(document) ? "" : end;
  return `${document}${gap}${lines.join(end)}${end}`;
}
