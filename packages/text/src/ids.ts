import reservedCharacters, { windowsReservedNameRegex } from "filename-reserved-regex";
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

/** Whether every system can have a file of this name. Windows has no `aux`, `nul.md` or `v1.`. */
export function isPortableName(name: string): boolean {
  return !windowsReservedNameRegex().test(name) && !reservedCharacters().test(name);
}

/** An id made of a title's words, in their own script. Empty if the title has none. */
export function slugify(title: string, maxLength = 40): string {
  const ascii = /^[ -~]*$/.test(title);
  const word = ascii ? /[a-z\d]+/g : /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu;
  const words = title.normalize().toLowerCase().replace(/['’]/g, "").match(word) ?? [];
  const letters = [...words.join("-")];
  const whole = letters.join("");
  if (letters.length <= maxLength) return isPortableName(whole) ? whole : `${whole}-1`;
  const wordEnd = letters.lastIndexOf("-", maxLength);
  return letters.slice(0, wordEnd > maxLength / 2 ? wordEnd : maxLength).join("");
}

/** An id as part of a file name. One too long for the file system is cut and given a hash. */
export function fileStem(id: string): string {
  if (Buffer.byteLength(id) <= MAX_STEM_BYTES) return id;
  return `${[...id].slice(0, 40).join("")}-${hashText(id).slice(0, 12)}`;
}
