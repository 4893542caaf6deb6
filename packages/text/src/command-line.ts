/** Quotes one word so that a shell passes it on unchanged. */
export function quote(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return process.platform === "win32"
    ? `"${word.replaceAll('"', '""')}"`
    : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A command that runs as printed. Words that are `false` or absent are left out. */
export function commandLine(...words: (string | false | null | undefined)[]): string {
  return words.flatMap((word) => (typeof word === "string" ? quote(word) : [])).join(" ");
}
