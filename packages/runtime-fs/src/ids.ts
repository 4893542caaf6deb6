import { isId } from "@peaks/text";
import { PeaksError } from "./errors.js";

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
