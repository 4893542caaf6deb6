import { type Dirent, existsSync, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { damagedFile, errorCode, errorMessage, PeaksError } from "./errors.js";
import { layout } from "./layout.js";

export const MAX_DOCUMENT_BYTES: number = 5 * 1024 * 1024;

/** The limit is for what people and agents type. What peaks derives grows with the project. */
export function isTooLarge(path: string, bytes: number): boolean {
  if (bytes <= MAX_DOCUMENT_BYTES) return false;
  const derived =
    path.startsWith(layout.cache) ||
    path.startsWith(layout.runs) ||
    /\/((ledger|proof|sc)\/[^/]+|byproducts)\.json$|\/listings\/\w+$|\/logs\/[^/]+\.log$/.test(
      path,
    );
  return !derived || bytes > 10 * MAX_DOCUMENT_BYTES;
}

/** `path.resolve` would tidy the path too, which costs more than the system call that follows. */
function locate(root: string, path: string): string {
  return isAbsolute(path) ? path : `${root}/${path}`;
}

/** Runs a read of `path`. Absence gives `undefined`; any other failure names the file. */
function reading<T>(path: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw new PeaksError("READ_FAILED", `Cannot read ${path}: ${errorMessage(error)}`, {
      data: { path },
    });
  }
}

export function exists(root: string, path: string): boolean {
  return existsSync(locate(root, path));
}

export function fileInfo(root: string, path: string): Stats | undefined {
  return reading(path, () => statSync(locate(root, path), { throwIfNoEntry: false }));
}

/** A document's text exactly as saved, with any BOM, or `undefined` if there is no such file. */
export function readText(root: string, path: string): string | undefined {
  const info = fileInfo(root, path);
  if (!info) return undefined;
  if (!info.isFile()) throw damagedFile(path, "it is not a regular file.");
  if (isTooLarge(path, info.size)) {
    throw new PeaksError("FILE_TOO_LARGE", `${path} is over the 5 MB limit for a document.`, {
      data: { path },
    });
  }
  return reading(path, () => readFileSync(locate(root, path), "utf8"));
}

/** `readText` for a file that the user has named, and that has to exist. */
export function requireText(root: string, path: string): string {
  const text = readText(root, path);
  if (text === undefined) throw new PeaksError("FILE_NOT_FOUND", `There is no file ${path}.`);
  return text;
}

function list(root: string, folder: string, kind: "isFile" | "isDirectory"): string[] {
  const read = (): Dirent[] => readdirSync(locate(root, folder), { withFileTypes: true });
  // Asking first is much cheaper than the exception that a missing folder raises.
  const entries = exists(root, folder) ? (reading(folder, read) ?? []) : [];
  return entries
    .filter((entry) => {
      const target = entry.isSymbolicLink() ? fileInfo(root, `${folder}/${entry.name}`) : entry;
      return target?.[kind]();
    })
    .map((entry) => entry.name)
    .sort();
}

/** The names of the files in a folder, sorted. A missing folder has none. */
export function listFiles(root: string, folder: string): string[] {
  return list(root, folder, "isFile");
}

/** The names of a folder's subfolders, sorted. A missing folder has none. */
export function listFolders(root: string, folder: string): string[] {
  return list(root, folder, "isDirectory");
}

/** The files under a folder, at any depth and relative to it, leaving out hidden ones. */
export function listVisible(root: string, folder: string): string[] {
  const isVisible = (name: string): boolean => !name.startsWith(".");
  const inside = (name: string): string[] =>
    listVisible(root, `${folder}/${name}`).map((path) => `${name}/${path}`);
  return [
    ...listFiles(root, folder).filter(isVisible),
    ...listFolders(root, folder).filter(isVisible).flatMap(inside),
  ];
}
