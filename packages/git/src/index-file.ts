import { readFileSync } from "node:fs";
import { join } from "node:path";

const HEADER_BYTES = 12;
const FLAGS_AT = 60;
const ASSUME_UNCHANGED = 0x8000;
const NAME_LENGTH = 0xfff;

/**
 * Whether the index plainly has no file that git was told not to look at. Only the usual layout,
 * version 2 with SHA-1 ids, is read: for any other this says no, and git is asked.
 */
export function indexHidesNothing(top: string): boolean {
  try {
    const index = readFileSync(join(top, ".git", "index"));
    if (index.readUInt32BE(4) !== 2) return false;
    let at = HEADER_BYTES;
    for (let left = index.readUInt32BE(8); left > 0; left--) {
      const flags = ((index[at + FLAGS_AT] ?? 0) << 8) | (index[at + FLAGS_AT + 1] ?? 0);
      const nameEnd = FLAGS_AT + 2 + (flags & NAME_LENGTH);
      if (flags & ASSUME_UNCHANGED || index[at + nameEnd] !== 0 || !index[at + nameEnd - 1])
        return false;
      at += (nameEnd + 8) & ~7;
    }
    // A split index keeps most of its entries in another file.
    return index.toString("latin1", at, at + 4) !== "link";
  } catch {
    return false;
  }
}
