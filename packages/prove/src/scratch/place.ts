import { lstatSync, mkdirSync, mkdtempSync, realpathSync, rmSync, utimesSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isKnownAlive, listFolders, ownName, PeaksError, rename, writing } from "@peaks/runtime-fs";
import { hashText } from "@peaks/text";

const PREFIX = `peaks-prove-${process.getuid?.() ?? "user"}-`;
const KEEP_MS = 7 * 24 * 3600_000;

/** A project's owner-only temporary folder. It holds scratch copies, and the runs of a project without `.peaks/`. */
export function privateFolder(root: string): string {
  const user = process.getuid?.();
  const folder = join(realpathSync(tmpdir()), PREFIX + hashText(root).slice(0, 12));
  writing(folder, () => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  const { uid, mode } = lstatSync(folder);
  if (user !== undefined && (uid !== user || (mode & 0o077) !== 0))
    throw new PeaksError("WRITE_FAILED", `${folder} is open to other users. Remove it.`);
  return folder;
}

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

const removals: Promise<unknown>[] = [];

/** Removes a copy, and waits only a moment for that, as a large one takes seconds. See `discarded`. */
export async function discardCopy(root: string, copy: string): Promise<void> {
  const folder = newCopyFolder(root);
  rename(copy, join(folder, "used"));
  // What is left of it, `clearCopies` removes next time.
  removals.push(rm(folder, { recursive: true, force: true }).catch(() => {}));
  await Promise.race([discarded(), sleep(250)]);
}

/** Resolves once every discarded copy is gone. */
export function discarded(): Promise<unknown> {
  return Promise.all(removals);
}

/** Removes the folders of projects that have not been proved for a week, and marks this one as in use. */
function clearUnused(own: string): void {
  const [parent, now, { uid }] = [dirname(own), new Date(), lstatSync(own)];
  utimesSync(own, now, now);
  for (const name of listFolders(parent, ".").filter((each) => each.startsWith(PREFIX))) {
    const stats = lstatSync(join(parent, name), { throwIfNoEntry: false });
    if (stats?.uid === uid && now.getTime() - stats.mtimeMs > KEEP_MS)
      removeFolder(join(parent, name));
  }
}

/** Removes the copies that dead processes have left. No comparison may be running. */
export function clearCopies(root: string): void {
  const copies = join(privateFolder(root), "copies");
  clearUnused(dirname(copies));
  for (const name of listFolders(copies, "."))
    if (!isKnownAlive(name.slice(0, -7))) removeFolder(join(copies, name));
}

/** A new empty folder for a copy, named after the process that makes it. */
export function newCopyFolder(root: string): string {
  const copies = join(privateFolder(root), "copies");
  mkdirSync(copies, { recursive: true });
  return mkdtempSync(join(copies, `${ownName()}.`));
}
