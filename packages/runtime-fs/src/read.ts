import { type Dirent, existsSync, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { resolve } from "node:path";
import { damagedFile, errorCode, errorMessage, PeaksError } from "./errors.js";

export const MAX_DOCUMENT_BYTES: number = 5 * 1024 * 1024;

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
  return existsSync(resolve(root, path));
}

export function fileInfo(root: string, path: string): Stats | undefined {
  return reading(path, () => statSync(resolve(root, path), { throwIfNoEntry: false }));
}

/** A document's text exactly as saved, with any BOM, or `undefined` if there is no such file. */
export function readText(root: string, path: string): string | undefined {
  const info = fileInfo(root, path);
  if (!info) return undefined;
  if (!info.isFile()) throw damagedFile(path, "it is not a regular file.");
  if (info.size > MAX_DOCUMENT_BYTES) {
    throw new PeaksError("FILE_TOO_LARGE", `${path} is over the 5 MB limit for a document.`, {
      data: { path },
    });
  }
  return reading(path, () => readFileSync(resolve(root, path), "utf8"));
}

function list(root: string, folder: string, kind: "isFile" | "isDirectory"): string[] {
  const read = (): Dirent[] => readdirSync(resolve(root, folder), { withFileTypes: true });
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
