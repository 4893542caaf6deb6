import { rmSync, statSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { errorCode, PeaksError, writing } from "./errors.js";
import { listFiles } from "./read.js";
import { isTempFile, makeFolder } from "./write.js";

/** A holder renews its lock every second, so one this old has lost its process. */
const DEAD_AFTER_MS = 6000;
const GIVE_UP_AFTER_MS = 60_000;
const NEVER = Number.MAX_SAFE_INTEGER;

type Release = () => void;

/** Whether the lock folder or temporary file at this absolute path was left by a dead process. */
export function isAbandoned(path: string): boolean {
  const info = statSync(path, { throwIfNoEntry: false });
  return info !== undefined && Math.abs(Date.now() - info.mtimeMs) > DEAD_AFTER_MS;
}

async function tryLock(path: string, file: string, stale: number): Promise<Release | undefined> {
  const { default: lockfile } = await import("proper-lockfile");
  return writing(path, () => {
    try {
      return lockfile.lockSync(file, { realpath: false, stale, update: 1000, onCompromised() {} });
    } catch (error) {
      // ENOENT: the holder let go while the lock was being looked at.
      if (errorCode(error) === "ELOCKED" || errorCode(error) === "ENOENT") return undefined;
      throw error;
    }
  });
}

/**
 * proper-lockfile lets every waiter delete a stale lock, so a slow one can delete the fresh lock of
 * a quick one. Here waiters take turns, and each looks again when its turn comes.
 */
async function clearDeadLock(path: string, file: string): Promise<void> {
  if (!isAbandoned(`${file}.lock`)) return;
  const release = await tryLock(path, `${file}.takeover`, DEAD_AFTER_MS / 2);
  if (!release) return;
  try {
    const temps = listFiles(dirname(file), ".").filter(isTempFile);
    const leftovers = [`${file}.lock`, ...temps.map((name) => join(dirname(file), name))];
    for (const leftover of leftovers) {
      if (isAbandoned(leftover)) rmSync(leftover, { recursive: true, force: true });
    }
  } finally {
    release();
  }
}

/**
 * Runs `work` while no other caller holds the lock named after `path`, which need not exist.
 * Locks are not re-entrant. Keep the work short: never run a project's commands under one.
 */
export async function withLock<T>(
  root: string,
  path: string,
  work: () => T | Promise<T>,
): Promise<T> {
  const deadline = Date.now() + GIVE_UP_AFTER_MS;
  while (Date.now() < deadline) {
    const file = join(makeFolder(root, posix.dirname(path)), posix.basename(path));
    const release = await tryLock(path, file, NEVER);
    if (release) {
      try {
        return await work();
      } finally {
        release();
      }
    }
    await clearDeadLock(path, file);
    await new Promise((wake) => setTimeout(wake, 5 + Math.random() * 20));
  }
  throw new PeaksError("LOCKED", `Another process has held ${path} for a minute. Try again.`);
}
