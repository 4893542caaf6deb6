// Decoding every body would be most of a search's time. So bodies are searched raw, as text with one
// character for each byte, and only the letters around a hit are decoded.
import { splitFrontmatter } from "@peaks/text";
import { bodyIn } from "./note.js";

const encode = (text: string): string => Buffer.from(text).toString("latin1");

export function decode(raw: string): string {
  return Buffer.from(raw, "latin1").toString();
}

export function rawBody(bytes: Buffer): string {
  const raw = bytes.toString("latin1");
  // A byte order mark or a wide space before the frontmatter shows only once it is decoded.
  return /^\s*[\x80-\xFF]/.test(raw) ? encode(bodyIn(bytes)) : splitFrontmatter(raw).body;
}

function inAnyCase(letter: string): string {
  const [lower, upper] = [encode(letter), encode(letter.toUpperCase())];
  if (lower === upper) return lower;
  return lower.length === 1 ? `[${lower}${upper}]` : `(?:${lower}|${upper})`;
}

/** Finds any of these lower-case pieces of words in raw text, in any case. */
export function rawPattern(pieces: readonly string[]): RegExp {
  const source = pieces.map((piece) => [...piece].map(inAnyCase).join("")).join("|");
  // Most Chinese characters share a few first bytes, and a search stops at each one like its own first.
  return new RegExp(source.replace(/^[\xE0-\xEF]/, ""), "g");
}

/** Where the character that holds this byte begins. */
function startOf(raw: string, at: number): number {
  let start = at;
  while (start > at - 2 && raw.charCodeAt(start) >> 6 === 0b10) start--;
  return start;
}

/** Whether the byte is part of a character that may carry a word on. Unspaced scripts do not. */
function carriesOn(raw: string, at: number): boolean {
  const byte = raw.charCodeAt(at);
  if (byte < 0x80) return (byte > 47 && byte < 58) || ((byte | 32) > 96 && (byte | 32) < 123);
  const first = startOf(raw, at);
  const lead = (raw.charCodeAt(first) << 8) | raw.charCodeAt(first + 1);
  const isThai = lead === 0xe0b8 || lead === 0xe0b9;
  const isKanaOrChinese = lead >= 0xe380 && lead < 0xea00;
  const isHangul = lead >= 0xeab0 && lead < 0xee00;
  return !(isThai || isKanaOrChinese || isHangul);
}

/** The pattern's next hit from its `lastIndex`, with the whole run of letters and digits around it. */
export function nextRun(pattern: RegExp, raw: string): string | undefined {
  const hit = pattern.exec(raw);
  if (!hit) return undefined;
  let start = startOf(raw, hit.index);
  let end = pattern.lastIndex;
  while (start > 0 && carriesOn(raw, start - 1)) start--;
  while (end < raw.length && carriesOn(raw, end)) end++;
  pattern.lastIndex = end;
  return raw.slice(start, end);
}
