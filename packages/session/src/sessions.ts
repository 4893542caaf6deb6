import { attempt, exists, layout, listFiles, listFolders, makeFolder } from "@peaks/runtime-fs";
import { action, fileStem, isId } from "@peaks/text";

export interface Session {
  id: string;
  /** Its folder, relative to the root. */
  dir: string;
}

/** Sets a damaged binding, presence or session file aside. */
export const REPAIR = action("peaks workspace reconcile", "--apply");

/** A folder that holds one of these is a session, whatever its name. */
const marks = [
  "session.json",
  ".session.json",
  "prd",
  "rd",
  "qa",
  "ui",
  "sc",
  "txt",
  "checkpoints",
];

const reserved =
  /^(?:memory|cache|code|sop-state|playwright-(?:sessions|userdata)|(?:session|active-skill)\.json)$/i;

/** Whether peaks uses this name for something other than a session. */
export function isReserved(id: string): boolean {
  return reserved.test(id) || id.endsWith(".lock");
}

function isSession(root: string, { id, dir }: Session): boolean {
  return isId(id) && !isReserved(id) && marks.some((mark) => exists(root, `${dir}/${mark}`));
}

/** Where a new session with this id goes. */
export function newSession(id: string): Session {
  return { id, dir: `${layout.runtime}/${fileStem(id)}` };
}

/** Every session, those in the older place directly under `.peaks/` last. */
export function listSessions(root: string): Session[] {
  return [layout.runtime, layout.home].flatMap((parent) =>
    listFolders(root, parent)
      .map((id) => ({ id, dir: `${parent}/${id}` }))
      .filter((session) => isSession(root, session)),
  );
}

export function findSession(root: string, id: string): Session | undefined {
  const places = [newSession(id), { id, dir: `${layout.home}/${id}` }];
  return places.find((session) => isSession(root, session));
}

export function filesUnder(root: string, folder: string): string[] {
  return [
    ...listFiles(root, folder).map((name) => `${folder}/${name}`),
    ...listFolders(root, folder).flatMap((name) => filesUnder(root, `${folder}/${name}`)),
  ];
}

/** Reading commands may fill the cache folder but may not make it, so commands that write do. */
export function makeCacheFolder(root: string): void {
  attempt(() => makeFolder(root, layout.cache));
}
