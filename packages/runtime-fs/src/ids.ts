import { isId, isPortableName } from "@peaks/text";
import { PeaksError } from "./errors.js";

/** Gives back a valid id and throws `INVALID_ID` for anything else. */
export function parseId(text: string, what: string): string {
  if (isId(text)) return text;
  throw new PeaksError(
    "INVALID_ID",
    `${JSON.stringify(text.slice(0, 120))} is not a valid ${what}. Use 1 to 100 letters, digits, ".", "_" or "-", starting with a letter or digit.`,
  );
}

/**
 * Refuses a new id that would not do as a file name in every clone: one that Windows reserves, or
 * one that a case-insensitive file system would confuse with an existing one.
 */
export function requirePortableId(id: string, existing: Iterable<string>): void {
  const others = [...existing];
  const twin = others.find((other) => other !== id && other.toLowerCase() === id.toLowerCase());
  if (twin)
    throw new PeaksError("ID_CLASH", `${id} differs from the existing ${twin} only in case.`);
  if (!isPortableName(id) && !others.includes(id)) {
    throw new PeaksError(
      "INVALID_ID",
      `Windows cannot have a file named ${id}. Choose another id.`,
    );
  }
}
