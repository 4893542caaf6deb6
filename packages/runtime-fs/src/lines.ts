import { appendLines } from "@peaks/text";
import { editText } from "./update.js";

/** Adds the lines that a file such as a `.gitignore` lacks. Two callers at once write the same. */
export function ensureLines(root: string, path: string, wanted: readonly string[]): void {
  editText(root, path, (text = "") => {
    const present = new Set(text.split(/\r?\n/));
    const missing = wanted.filter((line) => !present.has(line));
    return missing.length > 0 ? appendLines(text, missing) : undefined;
  });
}
