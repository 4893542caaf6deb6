import type { Action } from "@peaks/text";

export interface ErrorDetails {
  /** Commands that lead out of the failure. Each runs as printed. */
  nextActions?: Action[];
  data?: object;
  warnings?: string[];
}

/** The one error type: a stable code, a message that names the cause, and a way out. */
export class PeaksError extends Error {
  override readonly name = "PeaksError";
  readonly code: string;
  readonly nextActions: Action[];
  readonly data: object;
  readonly warnings: string[];

  constructor(code: string, message: string, details: ErrorDetails = {}) {
    super(message);
    this.code = code;
    this.nextActions = details.nextActions ?? [];
    this.data = details.data ?? {};
    this.warnings = details.warnings ?? [];
  }
}

/** The error for a file that exists but cannot be understood. Such a file is never replaced. */
export function damagedFile(path: string, reason: string, line?: number): PeaksError {
  const place = line === undefined ? path : `${path}:${line}`;
  return new PeaksError("DAMAGED_FILE", `${place} is damaged: ${reason}`, { data: { path, line } });
}

/** The `code` of a system error or a `PeaksError`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Gives a `PeaksError` back as a value, and throws anything else again: `await read().catch(caught)`. */
export function caught(error: unknown): PeaksError {
  if (error instanceof PeaksError) return error;
  throw error;
}

/** Runs a read and gives its result or its `PeaksError`, for readers that report a bad file and go on. */
export function attempt<T>(read: () => T): T | PeaksError {
  try {
    return read();
  } catch (error) {
    return caught(error);
  }
}

/** Runs a read that the answer can do without. A `PeaksError` gives `undefined`. */
export function orAbsent<T>(read: () => T): T | undefined {
  const result = attempt(read);
  return result instanceof PeaksError ? undefined : result;
}

/** The same as `orAbsent`, and the failure is added to `warnings`. */
export function orWarn<T>(warnings: string[], read: () => T): T | undefined {
  const result = attempt(read);
  if (!(result instanceof PeaksError)) return result;
  if (!warnings.includes(result.message)) warnings.push(result.message);
  return undefined;
}

/** Runs a read, and adds a command that repairs the file to the error if it is damaged. */
export function repairable<T>(fix: Action, read: () => T): T {
  const result = attempt(read);
  if (!(result instanceof PeaksError)) return result;
  if (result.code !== "UNSUPPORTED_VERSION") result.nextActions.push(fix);
  throw result;
}

const writeFailures: Record<string, [code: string, cause: string]> = {
  ENOSPC: ["DISK_FULL", "the disk is full"],
  EDQUOT: ["DISK_FULL", "the disk quota is used up"],
  EFBIG: ["DISK_FULL", "the file size limit is reached"],
  EROFS: ["READ_ONLY", "the file system is read-only"],
  EACCES: ["READ_ONLY", "its folder is read-only"],
  EPERM: ["READ_ONLY", "its folder is read-only"],
  ENOTDIR: ["WRITE_FAILED", "a file stands where its folder should be"],
  EEXIST: ["WRITE_FAILED", "a file stands where its folder should be"],
};

/** Runs a change to `path`, and turns a system error into one that names the file and the cause. */
export function writing<T>(path: string, change: () => T): T {
  try {
    return change();
  } catch (error) {
    if (error instanceof PeaksError) throw error;
    const known = writeFailures[errorCode(error) ?? ""];
    const [code, cause] = known ?? ["WRITE_FAILED", errorMessage(error)];
    throw new PeaksError(code, `Cannot write ${path}: ${cause}.`, { data: { path } });
  }
}
