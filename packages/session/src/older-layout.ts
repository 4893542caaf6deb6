import { posix } from "node:path";
import { exists, layout, listFiles, listFolders } from "@peaks/runtime-fs";
import { OLDER_BINDING } from "./binding.js";
import { OLDER_PRESENCE } from "./presence-file.js";
import type { Session } from "./sessions.js";
import { listSessions, newSession } from "./sessions.js";

export interface Move {
  from: string;
  to: string;
}

export function filesUnder(root: string, folder: string): string[] {
  return [
    ...listFiles(root, folder).map((name) => `${folder}/${name}`),
    ...listFolders(root, folder).flatMap((name) => filesUnder(root, `${folder}/${name}`)),
  ];
}

/** The sessions that are not yet in their place under `_runtime/`. */
export function olderSessions(root: string): Session[] {
  return listSessions(root).filter(({ id, dir }) => dir !== newSession(id).dir);
}

/** What still lies in an older place, and where it belongs. Folders merge file by file. */
export function olderLayout(root: string): Move[] {
  const older = [...olderSessions(root).map(({ dir }) => dir), `${layout.home}/sop-state`];
  const folders = older.flatMap((from) => {
    const to = `${layout.runtime}/${posix.basename(from)}`;
    if (!exists(root, to)) return { from, to };
    return filesUnder(root, from).map((file) => ({ from: file, to: to + file.slice(from.length) }));
  });
  const files = [
    { from: OLDER_BINDING, to: layout.binding },
    { from: OLDER_PRESENCE, to: layout.presence },
  ];
  return [...files, ...folders].filter(({ from }) => exists(root, from));
}
