// A cache too large to read whole for each search. Its first line lists each page's size and
// checksum, and the pages follow, so that one can be read and checked without the others.
import { closeSync, constants, openSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import { layout } from "@peaks/runtime-fs";
import { writeCache } from "@peaks/runtime-fs/cache";

/** Gives one page, or `undefined` if it is missing or damaged. */
export type Pages = (page: number) => Buffer | undefined;

/** More than the list of pages takes. */
const HEAD_BYTES = 8192;

function readRange(file: string, start: number, size: number): Buffer | undefined {
  let handle: number | undefined;
  try {
    handle = openSync(file, constants.O_NONBLOCK);
    const bytes = Buffer.allocUnsafe(size);
    return bytes.subarray(0, readSync(handle, bytes, 0, size, start));
  } catch {
    return undefined;
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}

export function writePages(root: string, name: string, pages: readonly Buffer[]): void {
  const list = pages.map((page) => `${page.length}:${crc32(page)}`).join(" ");
  writeCache(root, name, Buffer.concat([Buffer.from(`${list}\n`), ...pages]));
}

export function readPages(root: string, name: string): Pages {
  const file = `${root}/${layout.cache}/${name}`;
  // `writeCache` puts a line of its own first.
  const [head = "", list = ""] =
    /^.*\n(.*)\n/.exec(readRange(file, 0, HEAD_BYTES)?.toString("latin1") ?? "") ?? [];
  let end = head.length;
  const places = list.split(" ").map((entry) => {
    const [size = 0, checksum] = entry.split(":").map(Number);
    end += size;
    return { start: end - size, size, checksum };
  });
  return (page) => {
    const place = places[page];
    const bytes = place && readRange(file, place.start, place.size);
    return bytes && crc32(bytes) === place.checksum ? bytes : undefined;
  };
}
