import { mkdirSync, realpathSync, rmdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { attempt, errorCode, PeaksError, writing } from "./errors.js";
import { DEAD_AFTER_MS, findLeftovers, isAbandoned } from "./leftovers.js";
import { listFiles } from "./read.js";
import { isTempFile, makeFolder, remove } from "./write.js";

const GIVE_UP_AFTER_MS = 60_000;
const NEVER = Number.MAX_SAFE_INTEGER;

type Release = () => void;

/** proper-lockfile copies the module that it is given, and copying all of `node:fs` loads more of Node. */
const fs = { mkdirSync, realpathSync, rmdirSync, statSync, utimesSync };

async function tryLock(path: string, file: string, stale: number): Promise<Release | undefined> {
  const { default: lockfile } = await import("proper-lockfile");
  return writing(path, () => {
    try {
      return lockfile.lockSync(file, {
        fs,
        realpath: false,
        stale,
        update: 1000,
        onCompromised() {},
      });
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
async function clearDeadLock(path: string, file: string): Promise<boolean> {
  if (!isAbandoned(`${file}.lock`)) return false;
  const release = await tryLock(path, `${file}.takeover`, DEAD_AFTER_MS / 2);
  if (!release) return false;
  try {
    const temps = listFiles(dirname(file), ".").filter(isTempFile);
    const leftovers = [`${file}.lock`, ...temps.map((name) => join(dirname(file), name))];
    for (const leftover of leftovers) {
      if (isAbandoned(leftover)) rmSync(leftover, { recursive: true, force: true });
    }
    return true;
  } finally {
    release();
  }
}

/** Clears what killed processes have left, as far as it can be cleared. */
export async function clearLeftovers(root: string): Promise<void> {
  for (const path of findLeftovers(root)) {
    const lockedFile = path.replace(/\.lock$/, "");
    if (lockedFile === path) attempt(() => remove(root, path));
    else await clearDeadLock(path, join(root, lockedFile)).catch(() => false);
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
    // The dead process may have held other locks, and been writing in any folder.
    if (await clearDeadLock(path, file)) await clearLeftovers(root);
    await new Promise((wake) => setTimeout(wake, 5 + Math.random() * 20));
  }
  throw new PeaksError("LOCKED", `Another process has held ${path} for a minute. Try again.`);
}
