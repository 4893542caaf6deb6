import * as fs from "node:fs";
import { join } from "node:path";

/** Each path under a root, parents first. A folder has no content. */
export type Snapshot = Map<string, { content: Buffer; mtimeMs: number } | undefined>;

/** The folder of generated source files. No command changes it, and it is slow to walk. */
export const BULK = "src/modules";

const unwatched = [BULK, ".git/objects"];

function* walk(root: string, folder = ""): Generator<[string, fs.Stats]> {
  for (const name of fs.readdirSync(join(root, folder))) {
    const path = folder ? `${folder}/${name}` : name;
    if (unwatched.includes(path)) continue;
    const info = fs.lstatSync(join(root, path));
    yield [path, info];
    if (info.isDirectory()) yield* walk(root, path);
  }
}

export function takeSnapshot(root: string): Snapshot {
  const snapshot: Snapshot = new Map();
  for (const [path, info] of walk(root)) {
    const content = info.isFile() && fs.readFileSync(join(root, path));
    snapshot.set(path, content ? { content, mtimeMs: info.mtimeMs } : undefined);
  }
  return snapshot;
}

function differs(info: fs.Stats, file: { mtimeMs: number } | undefined): boolean {
  return !file || Math.abs(info.mtimeMs - file.mtimeMs) > 0.1;
}

/** The files that are new or changed. */
export function written(root: string, snapshot: Snapshot): string[] {
  return [...walk(root)]
    .filter(([path, info]) => info.isFile() && differs(info, snapshot.get(path)))
    .map(([path]) => path);
}

/** Puts a tree back. Files that did not change are not touched, so that git still trusts them. */
export function restore(root: string, snapshot: Snapshot): void {
  const found = new Map(walk(root));
  for (const path of found.keys()) {
    if (!snapshot.has(path)) fs.rmSync(join(root, path), { recursive: true, force: true });
  }
  for (const [path, file] of snapshot) {
    const [target, info] = [join(root, path), found.get(path)];
    if (!file) {
      if (!info) fs.mkdirSync(target);
    } else if (!info || differs(info, file)) {
      fs.writeFileSync(target, file.content);
      fs.utimesSync(target, file.mtimeMs / 1000, file.mtimeMs / 1000);
    }
  }
}
