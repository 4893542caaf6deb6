import { lstatSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isKnownAlive, listFolders, ownName, PeaksError, writing } from "@peaks/runtime-fs";
import { hashText } from "@peaks/text";

/** A project's owner-only temporary folder. It holds scratch copies, and the runs of a project without `.peaks/`. */
export function privateFolder(root: string): string {
  const user = process.getuid?.();
  const folder = join(
    realpathSync(tmpdir()),
    `peaks-prove-${user ?? "user"}-${hashText(root).slice(0, 12)}`,
  );
  writing(folder, () => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  const { uid, mode } = lstatSync(folder);
  if (user !== undefined && (uid !== user || (mode & 0o077) !== 0))
    throw new PeaksError("WRITE_FAILED", `${folder} is open to other users. Remove it.`);
  return folder;
}

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** Removes the copies that dead processes have left. No comparison may be running. */
export function clearCopies(root: string): void {
  const copies = join(privateFolder(root), "copies");
  for (const name of listFolders(copies, "."))
    if (!isKnownAlive(name.slice(0, -7))) removeFolder(join(copies, name));
}

/** A new empty folder for a copy, named after the process that makes it. */
export function newCopyFolder(root: string): string {
  const copies = join(privateFolder(root), "copies");
  mkdirSync(copies, { recursive: true });
  return mkdtempSync(join(copies, `${ownName()}.`));
}
