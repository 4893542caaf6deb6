import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type * as v from "valibot";
import { damagedFile } from "./errors.js";
import { formatJson, parseJson } from "./json.js";
import { withLock } from "./lock.js";
import { readText } from "./read.js";
import { writeText } from "./write.js";

/** Gives a file's new text, or `undefined` to leave it alone. Its argument is absent with the file. */
export type TextChange = (text: string | undefined) => string | undefined;

/** Reads, changes and writes a file under a lock that the caller holds. Tells whether it wrote. */
export function editText(root: string, path: string, change: TextChange): boolean {
  const before = readText(root, path);
  const after = change(before);
  if (after === undefined || after === before) return false;
  if (before?.includes("\uFFFD") && !isUtf8(readFileSync(resolve(root, path)))) {
    throw damagedFile(path, "it is not UTF-8, so an edit would spoil it. Save it as UTF-8.");
  }
  writeText(root, path, after);
  return true;
}

/** Lock, read, change, write. Tells whether it wrote. */
export function updateText(root: string, path: string, change: TextChange): Promise<boolean> {
  return withLock(root, path, () => editText(root, path, change));
}

/** `updateText` for a JSON file. A damaged file is an error, and is left as it is. */
export function updateJson<S extends v.GenericSchema>(
  root: string,
  path: string,
  schema: S,
  change: (value: v.InferOutput<S> | undefined) => v.InferInput<S> | undefined,
): Promise<boolean> {
  return updateText(root, path, (text) => {
    const value = change(text === undefined ? undefined : parseJson(path, schema, text));
    return value === undefined ? undefined : formatJson(value);
  });
}
