import { readRequest, scopeOf } from "@peaks/requests";
import { fileInfo, orAbsent } from "@peaks/runtime-fs";
import { idsOf } from "../format/terms.js";
import { having, type Wd } from "../group.js";
import { isCompleted, jobsIn, type Running } from "../jobs/job.js";
import type { Watch } from "../landing/watch.js";
import { rivalsFor } from "../rivals.js";
import type { Drive } from "./drive.js";

/** A WD that waits because the plan of another, which has not landed, names the same file. */
export interface HeldBack {
  id: string;
  file: string;
  by: string;
}

/** Of the WDs in their order, up to `room` whose files no `busy` one, and no earlier one, has. */
export function apartFromEachOther(
  ids: readonly string[],
  busy: readonly string[],
  room: number,
  filesOf: (id: string) => readonly string[],
): { chosen: string[]; heldBack: HeldBack[] } {
  const owners = new Map(busy.flatMap((id) => filesOf(id).map((file) => [file, id] as const)));
  const [chosen, heldBack]: [string[], HeldBack[]] = [[], []];
  for (const id of ids) {
    if (chosen.length >= room) break;
    const files = filesOf(id);
    const file = files.find((each) => owners.has(each));
    if (file) heldBack.push({ id, file, by: owners.get(file) ?? "" });
    else chosen.push(id);
    for (const each of file ? [] : files) owners.set(each, id);
  }
  return { chosen, heldBack };
}

/** The files under the Scope of a WD's plan. A folder or a pattern says too little to hold anything up. */
function plannedFiles({ features }: Drive, id: string): string[] {
  const { root = "", request: ref } = features.get(id) ?? {};
  const request = ref && orAbsent(() => readRequest(root, ref));
  if (!request) return [];
  const isFile = (path: string): boolean =>
    fileInfo(root, path)?.isFile() ?? /^[^\s*?`]*\w\w\.[a-z]\w*$|\/[^\s*?`]*\.\w+$/.test(path);
  return scopeOf(root, request).filter((path) => path.length < 200 && isFile(path));
}

/** The queued WDs to start now, and whether they need worktrees because they will not be alone. */
export function schedule(
  drive: Drive,
  roster: Running,
  watch: Watch,
  stopped: readonly Wd[],
): { wds: Wd[]; worktree: boolean; heldBack: HeldBack[] } {
  const { ctx, group, features } = drive;
  const rivalFor = rivalsFor(ctx, group);
  const byId = new Map(
    group.wds.filter((wd) => !stopped.includes(wd) && !rivalFor(wd.id)).map((wd) => [wd.id, wd]),
  );
  const queued = roster.run.paused ? [] : roster.queue.flatMap((id) => byId.get(id) ?? []);
  const running = idsOf(jobsIn(roster, "in-flight"));
  const busy = [...new Set([...running, ...idsOf(having(group.wds, "IMPLEMENTING"))])].filter(
    (id) => !isCompleted(roster, id),
  );
  const filesOf = (id: string): string[] => plannedFiles(drive, id);
  const pick = (where: "here" | "worktree") => {
    const able = idsOf(queued.filter((wd) => watch.awaitedBy(wd, where).length === 0));
    const room = Math.max(0, roster.run.concurrency_cap - running.length);
    // One that a landing has given back has its code already, so nothing is gained by holding it up.
    const returned = able.filter((id) => features.get(id)?.isReturned).slice(0, room);
    const fresh = able.filter((id) => !busy.includes(id));
    const taken = fresh.length > 0 ? busy : [];
    const { chosen, heldBack } = apartFromEachOther(fresh, taken, room - returned.length, filesOf);
    return { wds: [...returned, ...chosen].flatMap((id) => byId.get(id) ?? []), heldBack };
  };
  const alone = pick("here");
  const worktree = busy.length > 0 || alone.wds.length > 1;
  return { ...(worktree ? pick("worktree") : alone), worktree };
}
