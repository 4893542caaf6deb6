import type { Stats } from "node:fs";
import {
  attempt,
  FORMAT_VERSION,
  layout,
  PeaksError,
  readJson,
  writeText,
} from "@peaks/runtime-fs";
import * as v from "valibot";

const PATH = `${layout.cache}/tree.json`;

const Stored = v.object({ answers: v.array(v.tuple([v.string(), v.string(), v.string()])) });

/** Answers that git gave about files, each good while that file's size, times and inode stay the same. */
export interface TreeCache {
  get(key: string, stats: Stats): string | undefined;
  set(key: string, stats: Stats, answer: string): void;
  /** Writes the answers that this look at the tree used. Only commands that write may call it. */
  save(): void;
}

function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return [size, mtimeMs, ctimeMs, ino].join();
}

/** A file changed just now could change again within the same tick of the file system's clock. */
function hasSettled({ ctimeMs }: Stats): boolean {
  return Date.now() - ctimeMs > (ctimeMs % 1000 === 0 ? 3000 : 20);
}

export function openTreeCache(root: string): TreeCache {
  const stored = attempt(() => readJson(root, PATH, Stored));
  const rows = stored instanceof PeaksError ? [] : (stored?.answers ?? []);
  const known = new Map(rows.map((row) => [row[0], row]));
  const used: typeof known = new Map();
  let isNews = false;
  return {
    get(key, stats) {
      const row = known.get(key);
      if (row?.[1] !== stampOf(stats)) return undefined;
      used.set(key, row);
      return row[2];
    },
    set(key, stats, answer) {
      if (!hasSettled(stats)) return;
      const row: (typeof rows)[number] = [key, stampOf(stats), answer];
      for (const map of [known, used]) map.set(key, row);
      isNews = true;
    },
    save() {
      const text = (): string =>
        JSON.stringify({ version: FORMAT_VERSION, answers: [...used.values()] });
      if (isNews) attempt(() => writeText(root, PATH, text(), { sync: false }));
      isNews = false;
    },
  };
}
