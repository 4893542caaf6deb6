import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { MAX_DOCUMENT_BYTES } from "@peaks/runtime-fs";

// A file name is bytes, and need not be UTF-8. In such a name, each byte above 127 is held as the
// lone surrogate U+DC00 plus that byte, so that it can be stored in JSON and turned back.

const ESCAPE = 0xdc00;
const ESCAPED = /(?<![\uD800-\uDBFF])[\uDC80-\uDCFF]/;

/** Git's output as text. Records are parted by NUL, as with `-z`. */
export function decodeNames(output: Buffer): string {
  if (isUtf8(output)) return output.toString();
  return output.toString("latin1").replace(/[^\0]+/g, (record) => {
    const bytes = Buffer.from(record, "latin1");
    if (isUtf8(bytes)) return bytes.toString();
    return record.replace(/[\x80-\xFF]/g, (byte) =>
      String.fromCharCode(ESCAPE + byte.charCodeAt(0)),
    );
  });
}

/** Where a file is, in a form that `node:fs` takes whatever bytes its name has. */
export function fileAt(root: string, path: string): string | Buffer {
  if (!ESCAPED.test(path)) return `${root}/${path}`;
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, "latin1")]);
}

/** A file's full path as a line for `--stdin-paths`, in git's C-style quotes. */
export function quotedLine(root: string, path: string): string {
  const bytes = Buffer.from(fileAt(root, path)).toString("latin1");
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${bytes.replace(/[^ !#-[\]-~]/g, octal)}"\n`;
}

/** A file's own details, not those of a link's target. Absent if it cannot be looked at. */
export function statOf(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(fileAt(root, path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A small file's bytes or a link's target, as git would store them. `undefined` if they cannot be read. */
export function contentOf(root: string, path: string): Buffer | undefined {
  const stats = statOf(root, path);
  try {
    if (stats?.isSymbolicLink()) return readlinkSync(fileAt(root, path), "buffer");
    const isSmall = stats?.isFile() && stats.size <= MAX_DOCUMENT_BYTES;
    return isSmall ? readFileSync(fileAt(root, path)) : undefined;
  } catch {
    return undefined;
  }
}

/** Paths, or lines that end in one, as git's `-z` reads them. */
export function nulList(paths: readonly string[]): Buffer {
  return Buffer.concat(
    paths.map((path) => Buffer.from(`${path}\0`, ESCAPED.test(path) ? "latin1" : "utf8")),
  );
}
