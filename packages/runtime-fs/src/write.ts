import {
  appendFileSync,
  closeSync,
  existsSync,
  fchmodSync,
  fsyncSync,
  futimesSync,
  mkdirSync,
  openSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { rename, whenFree } from "./busy.js";
import { resolveInside } from "./contain.js";
import { PeaksError, writing } from "./errors.js";
import { formatJson } from "./json.js";
import { layout } from "./layout.js";
import { exists, isTooLarge } from "./read.js";

/** Whether a file name is that of a write that never finished. */
export function isTempFile(name: string): boolean {
  return /^\.peaks-\w+\.tmp$/.test(name);
}

export interface WriteOptions {
  /** `false` skips waiting for the disk, for a cache or a copy that can be made again. */
  sync?: boolean;
  /** The modification time to give the file, in milliseconds. */
  mtime?: number;
  /** The permissions to give the file. Without them, it keeps those that it had. */
  mode?: number;
}

function replace(
  target: string,
  content: string | Uint8Array,
  {
    sync = true,
    mtime,
    mode = statSync(target, { throwIfNoEntry: false })?.mode,
  }: WriteOptions = {},
): void {
  const temp = join(dirname(target), `.peaks-${Math.random().toString(36).slice(2)}.tmp`);
  const file = openSync(temp, "wx", mode);
  try {
    try {
      if (mode !== undefined) fchmodSync(file, mode);
      writeFileSync(file, content);
      if (mtime) futimesSync(file, mtime / 1000, mtime / 1000);
      if (sync) fsyncSync(file);
    } finally {
      closeSync(file);
    }
    rename(temp, target);
  } catch (error) {
    rmSync(temp, { force: true });
    throw error;
  }
}

/** Makes the folder whose real path is `target`. The runtime folder ignores itself. */
function prepareFolder(root: string, folder: string, target: string): void {
  if (!existsSync(target)) mkdirSync(target, { recursive: true });
  const ignore = `${layout.runtime}/.gitignore`;
  if (`${folder}/`.startsWith(`${layout.runtime}/`) && !exists(root, ignore)) {
    replace(resolveInside(root, ignore), "*\n");
  }
}

/** Makes a folder inside the project and gives its real path. */
export function makeFolder(root: string, folder: string): string {
  return writing(folder, () => {
    const target = resolveInside(root, folder);
    prepareFolder(root, folder, target);
    return target;
  });
}

/**
 * Replaces a file in one step, so that a crash leaves the old content or the new. It takes no
 * lock: use `updateText`, or hold `withLock`, when the content depends on something read earlier.
 */
export function writeText(
  root: string,
  path: string,
  content: string | Uint8Array,
  options?: WriteOptions,
): void {
  writing(path, () => {
    // What could not be read back must not be written.
    if (isTooLarge(path, Buffer.byteLength(content))) {
      throw new PeaksError("FILE_TOO_LARGE", `${path} would pass the 5 MB limit for a document.`);
    }
    const target = resolveInside(root, path);
    prepareFolder(root, posix.dirname(path), dirname(target));
    replace(target, content, options);
  });
}

/** Adds one short line to a log. The system keeps lines from several processes apart, with no lock. */
export function appendLine(root: string, path: string, line: string): void {
  writing(path, () => {
    if (!exists(root, path)) makeFolder(root, posix.dirname(path));
    appendFileSync(resolveInside(root, path), `${line}\n`);
  });
}

export function writeJson(root: string, path: string, value: unknown): void {
  writeText(root, path, formatJson(value));
}

/** The real place of a directory entry itself, without following it if it is a link. */
function entry(root: string, path: string): string {
  return join(resolveInside(root, dirname(path)), basename(path));
}

/** Deletes a file or a folder. A link is removed, never followed. */
export function remove(root: string, path: string): void {
  writing(path, () => whenFree(() => rmSync(entry(root, path), { recursive: true, force: true })));
}

/** Moves a file or a folder in one step. Gives `false`, and does nothing, if `to` exists. */
export function move(root: string, from: string, to: string): boolean {
  return writing(to, () => {
    const [source, target] = [entry(root, from), entry(root, to)];
    if (existsSync(target)) return false;
    makeFolder(root, posix.dirname(to));
    rename(source, target);
    return true;
  });
}
