import { mkdirSync, realpathSync, rmdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { whenFree } from "./busy.js";
import { attempt, errorCode, PeaksError, writing } from "./errors.js";
import { describeHolder, isHolder, ownName } from "./holder.js";
import { entriesOf, findLeftovers, isDead } from "./leftovers.js";
import { listFiles } from "./read.js";
import { isTempFile, makeFolder, remove } from "./write.js";

// The lock of `a.json` is the folder `a.json.lock`. It holds one empty folder, named after its
// holder, so git sees neither. A process has the lock while its name is the only one there.

const GIVE_UP_AFTER_MS = 60_000;

const namesIn = (lock: string): string[] => (entriesOf(lock) ?? []).map(({ name }) => name);

/** Removes a folder, unless it is gone already or something has been put in it. */
function removeIfEmpty(folder: string): boolean {
  try {
    whenFree(() => rmdirSync(folder));
    return true;
  } catch (error) {
    if (["ENOENT", "ENOTEMPTY", "EEXIST"].includes(errorCode(error) ?? "")) return false;
    throw error;
  }
}

/** Gives a lock up. One that has passed to another process is left to it. */
function leave(lock: string): void {
  if (removeIfEmpty(join(lock, ownName()))) removeIfEmpty(lock);
}

function enter(lock: string): void {
  whenFree(() => mkdirSync(lock));
  try {
    mkdirSync(join(lock, ownName()));
  } catch (error) {
    removeIfEmpty(lock);
    throw error;
  }
  // Between those two steps the folder can have been cleared as dead, and made again by another.
  if (namesIn(lock).length <= 1) return;
  leave(lock);
  throw new PeaksError("ELOCKED", `${lock} has another holder.`);
}

/** All that proper-lockfile uses of `node:fs`. It copies the object, and the whole module is slow to copy. */
const fs = { mkdirSync: enter, rmdirSync: leave, realpathSync, statSync, utimesSync };

/** Takes a free lock, and gives the function that releases it. */
async function tryLock(path: string, file: string): Promise<(() => void) | undefined> {
  const { default: lockfile } = await import("proper-lockfile");
  return writing(path, () => {
    try {
      let release = lockfile.lockSync(file, {
        fs,
        realpath: false,
        // proper-lockfile would take over any lock that is old, even from a holder that is only busy.
        stale: Number.MAX_SAFE_INTEGER,
        update: 1000,
        // It refuses to release a lock that something else has touched.
        onCompromised() {
          release = () => leave(`${file}.lock`);
        },
      });
      return () => release();
    } catch (error) {
      // ENOENT: the holder let go while the lock was being looked at.
      if (errorCode(error) === "ELOCKED" || errorCode(error) === "ENOENT") return undefined;
      throw error;
    }
  });
}

/**
 * Removes a dead lock and the unfinished writes beside it. Only the names that were seen in it are
 * deleted, so a slow waiter cannot remove the lock that a quicker one has taken since.
 */
function clearDeadLock(path: string, lock: string): boolean {
  const names = namesIn(lock);
  if (!isDead(lock)) return false;
  return writing(path, () => {
    for (const name of names) rmSync(join(lock, name), { recursive: true, force: true });
    if (statSync(lock, { throwIfNoEntry: false })?.isFile()) rmSync(lock, { force: true });
    else removeIfEmpty(lock);
    for (const name of listFiles(dirname(lock), ".").filter(isTempFile)) {
      const temp = join(dirname(lock), name);
      if (isDead(temp)) rmSync(temp, { force: true });
    }
    return true;
  });
}

/** Clears what killed processes have left, as far as it can be cleared. */
export async function clearLeftovers(root: string): Promise<void> {
  for (const path of findLeftovers(root)) {
    if (path.endsWith(".lock")) attempt(() => clearDeadLock(path, join(root, path)));
    else attempt(() => remove(root, path));
  }
}

function stillLocked(root: string, path: string): PeaksError {
  const holder = describeHolder(namesIn(join(root, `${path}.lock`)).find(isHolder));
  return new PeaksError(
    "LOCKED",
    `${holder} still holds ${path}.lock. Try again when it has finished, or end it.`,
  );
}

/**
 * Runs `work` while no other caller holds the lock named after `path`, which need not exist.
 * Locks are not re-entrant. Keep the work short: by default, a waiter gives up after a minute.
 */
export async function withLock<T>(
  root: string,
  path: string,
  work: () => T | Promise<T>,
  deadline: number = Date.now() + GIVE_UP_AFTER_MS,
): Promise<T> {
  while (Date.now() < deadline) {
    const file = join(makeFolder(root, posix.dirname(path)), posix.basename(path));
    const release = await tryLock(path, file);
    if (release) {
      try {
        return await work();
      } finally {
        release();
      }
    }
    // The dead process may have held other locks, and been writing in any folder.
    if (clearDeadLock(path, `${file}.lock`)) await clearLeftovers(root);
    await new Promise((wake) => setTimeout(wake, 5 + Math.random() * 20));
  }
  throw stillLocked(root, path);
}
