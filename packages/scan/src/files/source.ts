import { closeSync, constants, openSync, readSync } from "node:fs";
import { MAX_DOCUMENT_BYTES } from "@peaks/runtime-fs";

let buffer: Buffer | undefined;

/**
 * A source file's text, or `undefined` if it is unreadable or over 5 MB. Scans read thousands of
 * files, so this takes three system calls and one shared buffer, where `readText` takes more.
 */
export function readSource(root: string, path: string): string | undefined {
  buffer ??= Buffer.allocUnsafeSlow(MAX_DOCUMENT_BYTES + 1);
  let file: number | undefined;
  try {
    // A link may lead to a pipe, which must not hold the scan up.
    file = openSync(`${root}/${path}`, constants.O_RDONLY | constants.O_NONBLOCK);
    const size = readSync(file, buffer, 0, buffer.length, 0);
    return size < buffer.length ? buffer.toString("utf8", 0, size) : undefined;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** JavaScript or a stylesheet without its comments. Quoted text and bare URLs stay as they are. */
export function withoutComments(code: string): string {
  return code.replace(
    /("[^"\n]*"|'[^'\n]*'|`[^`]*`|:\/\/)|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g,
    (_, kept: string | undefined) => kept ?? " ",
  );
}

/** The npm packages that a piece of JavaScript imports or requires. */
export function importedPackages(code: string): Set<string> {
  const imports = code.matchAll(
    /\b(?:from|import|(?:import|require)\s*\()\s*["']((?:@[\w.-]+\/)?\w[\w.-]*)["'/]/g,
  );
  return new Set(Array.from(imports, ([, name = ""]) => name));
}
