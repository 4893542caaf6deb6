export interface Frontmatter {
  /** The text between the two `---` lines, with `\n` endings. Its first line is the file's second. */
  header: string | undefined;
  body: string;
}

/** Separates a document's frontmatter, if it has any, from its body. */
export function splitFrontmatter(document: string): Frontmatter {
  // Looking for a carriage return is many times faster than the replacement that finds none.
  const unix = document.includes("\r") ? document.replace(/\r\n?/g, "\n") : document;
  const text = unix.replace(/^\uFEFF/, "");
  const opening = /^\s*?---[ \t]*\n/.exec(text)?.[0];
  const closing = opening && /^(?:---|\.\.\.)[ \t]*$\n?/m.exec(text.slice(opening.length));
  if (!opening || !closing) return { header: undefined, body: text };
  const end = opening.length + closing.index;
  const blankLines = opening.replace(/[^\n]/g, "").slice(1);
  return {
    header: blankLines + text.slice(opening.length, end),
    body: text.slice(end + closing[0].length),
  };
}
