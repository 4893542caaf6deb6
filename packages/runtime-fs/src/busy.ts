import { renameSync } from "node:fs";
import { retryifySync } from "stubborn-utils";
import { errorCode, PeaksError } from "./errors.js";

const PATIENCE_MS = 3000;

const isBusy = (error: unknown): boolean => /^(EPERM|EACCES|EBUSY)$/.test(errorCode(error) ?? "");

/**
 * Runs a change to a directory entry. Windows refuses one while a reader, a virus scanner or an
 * indexer has the entry open, so there it is tried again for a while.
 */
export function whenFree(change: () => void): void {
  if (process.platform !== "win32") change();
  else retryifySync(change, { isRetriable: isBusy })({ timeout: PATIENCE_MS })();
}

/** Renames a file or a folder, given by absolute paths, as soon as no other program is in the way. */
export function rename(from: string, to: string): void {
  try {
    whenFree(() => renameSync(from, to));
  } catch (error) {
    if (process.platform !== "win32" || !isBusy(error)) throw error;
    const message = `Cannot write ${to}: another program has it open, or it is read-only. Close it and try again.`;
    throw new PeaksError("FILE_IN_USE", message);
  }
}
