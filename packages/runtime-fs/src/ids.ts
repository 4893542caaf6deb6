import { PeaksError } from "./errors.js";
import { hashText } from "./hash.js";

const MAX_STEM_BYTES = 200;

/** Whether text is an id: 1 to 100 letters, digits, `.`, `_` and `-`, led by a letter or digit. */
export function isId(text: string): boolean {
  // Compiling the Unicode classes takes a millisecond, which most ids can skip.
  return /^[a-z\d][\w.-]{0,99}$/i.test(text) || (/[^ -~]/.test(text) && anyScript(text));
}

function anyScript(text: string): boolean {
  return /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,99}$/u.test(text);
}

/** Gives back a valid id and throws `INVALID_ID` for anything else. */
export function parseId(text: string, what: string): string {
  if (isId(text)) return text;
  throw new PeaksError(
    "INVALID_ID",
    `${JSON.stringify(text.slice(0, 120))} is not a valid ${what}. Use 1 to 100 letters, digits, ".", "_" or "-", starting with a letter or digit.`,
  );
}

/** Refuses an id that a case-insensitive file system would confuse with an existing one. */
export function refuseCaseClash(id: string, existing: Iterable<string>): void {
  for (const other of existing) {
    if (other !== id && other.toLowerCase() === id.toLowerCase()) {
      throw new PeaksError("ID_CLASH", `${id} differs from the existing ${other} only in case.`);
    }
  }
}

/** An id made of a title's words, in their own script. Empty if the title has none. */
export function slugify(title: string, maxLength = 40): string {
  const ascii = /^[ -~]*$/.test(title);
  const word = ascii ? /[a-z\d]+/g : /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu;
  const words = title.normalize().toLowerCase().replace(/['’]/g, "").match(word) ?? [];
  const letters = [...words.join("-")];
  if (letters.length <= maxLength) return letters.join("");
  const wordEnd = letters.lastIndexOf("-", maxLength);
  return letters.slice(0, wordEnd > maxLength / 2 ? wordEnd : maxLength).join("");
}

/** An id as part of a file name. One too long for the file system is cut and given a hash. */
export function fileStem(id: string): string {
  if (Buffer.byteLength(id) <= MAX_STEM_BYTES) return id;
  return `${[...id].slice(0, 40).join("")}-${hashText(id).slice(0, 12)}`;
}
