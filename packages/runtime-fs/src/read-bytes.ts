import { closeSync, constants, openSync, readSync } from "node:fs";
import { once } from "@peaks/text";
import { readText } from "./read.js";

/** Reads a file from byte `start`, as far as `buffer` has room. Any failure gives `undefined`. */
export function readInto(buffer: Buffer, file: string, start = 0): Buffer | undefined {
  let handle: number | undefined;
  try {
    // A link may lead to a pipe, which must not hold the command up.
    handle = openSync(file, constants.O_NONBLOCK);
    return buffer.subarray(0, readSync(handle, buffer, 0, buffer.length, start));
  } catch {
    return undefined;
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}

const scratch = once(() => Buffer.allocUnsafe(256 * 1024));

/**
 * `readText` as bytes, for each of thousands of files that were just listed: it takes three system
 * calls and one buffer, which the next call overwrites. A missing file costs more than it does there.
 */
export function readListed(root: string, path: string): Buffer | undefined {
  const bytes = readInto(scratch(), `${root}/${path}`);
  if (bytes && bytes.length < scratch().length) return bytes;
  const text = readText(root, path);
  return text === undefined ? undefined : Buffer.from(text);
}
