// A cache too large to read whole for each search. Its first line lists each page's size and
// checksum, and the pages follow, so that one can be read and checked without the others.
import { crc32 } from "node:zlib";
import { layout, readInto } from "@peaks/runtime-fs";
import { writeCache } from "@peaks/runtime-fs/cache";

/** Gives one page, or `undefined` if it is missing or damaged. */
export type Pages = (page: number) => Buffer | undefined;

/** More than the list of pages takes. */
const HEAD_BYTES = 8192;

export function writePages(root: string, name: string, pages: readonly Buffer[]): void {
  const list = pages.map((page) => `${page.length}:${crc32(page)}`).join(" ");
  writeCache(root, name, Buffer.concat([Buffer.from(`${list}\n`), ...pages]));
}

export function readPages(root: string, name: string): Pages {
  const file = `${root}/${layout.cache}/${name}`;
  // `writeCache` puts a line of its own first.
  const [head = "", list = ""] =
    /^.*\n(.*)\n/.exec(readInto(Buffer.alloc(HEAD_BYTES), file)?.toString("latin1") ?? "") ?? [];
  let end = head.length;
  const places = list.split(" ").map((entry) => {
    const [size = 0, checksum] = entry.split(":").map(Number);
    end += size;
    return { start: end - size, size, checksum };
  });
  return (page) => {
    const place = places[page];
    const bytes = place && readInto(Buffer.allocUnsafe(place.size), file, place.start);
    return bytes && crc32(bytes) === place.checksum ? bytes : undefined;
  };
}
