import { dispatchFolder } from "@peaks/requests";
import {
  attempt,
  exists,
  FORMAT_VERSION,
  PeaksError,
  readJson,
  withLock,
  writeJson,
  writeText,
} from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import { fileStem } from "@peaks/text";
import * as v from "valibot";
import { byId, wdIdOf } from "../format/ids.js";
import type { Place } from "../place.js";
import { withGroupLock } from "../place.js";
import type { Roster } from "./job.js";
import { Job, Run } from "./job.js";
import type { Change, Unwritten } from "./kit.js";
import { applyChange, changesFor, takeIn, unwrittenBy, viewsOf } from "./kit.js";

export interface BatchRef {
  root: string;
  id: string;
  session: Session;
}

/** What a job belongs to: a batch of a session, or a work group. */
type Owner = BatchRef | Place;

const BatchFile = v.object({ version: v.number(), batchId: v.string(), nodes: v.array(Job) });

const GroupFile = v.object({
  version: v.number(),
  jobs: v.pipe(
    v.array(Job),
    // The ids become file names.
    v.everyItem(({ id }) => wdIdOf(id) === id, "an id is not that of a WD"),
  ),
  run: v.optional(Run),
  queue: v.array(v.string()),
  unwritten: v.optional(v.record(v.string(), v.array(v.nullable(v.string())))),
});

const byKey = (jobs: Job[] = []): Map<string, Job> => new Map(jobs.map((job) => [job.id, job]));

export function recordPath(owner: Owner): string {
  if ("slug" in owner) return `${owner.dir}/.jobs/jobs.json`;
  return `${dispatchFolder(owner.session)}/${fileStem(owner.id)}.json`;
}

/** `behind` names the kit's files that a killed write did not reach. */
function loadGroup(place: Place): { roster: Roster; behind: string[] } {
  const found = attempt(() => readJson(place.root, recordPath(place), GroupFile));
  const [saved, damage] = found instanceof PeaksError ? [undefined, found] : [found];
  if (damage?.code === "UNSUPPORTED_VERSION") throw damage;
  if (damage) damage.message += " Delete it to go by the markers and .orchestrator/.";
  const roster = { jobs: byKey(saved?.jobs), run: saved?.run, queue: saved?.queue ?? [], damage };
  const behind = takeIn(place, roster, saved?.unwritten);
  return { roster: { ...roster, jobs: byKey([...roster.jobs.values()].sort(byId)) }, behind };
}

/** The jobs as they stand, with whatever the kit has changed since. Writes nothing. */
export function readJobs(owner: Owner): Roster {
  if ("slug" in owner) return loadGroup(owner).roster;
  return { jobs: byKey(readJson(owner.root, recordPath(owner), BatchFile)?.nodes), queue: [] };
}

/** The record goes first and says what is still to be written, so a kill loses no part of a change. */
function saveGroup(place: Place, roster: Roster, changes: readonly Change[]): void {
  const { jobs, run, queue, damage } = roster;
  const save = (unwritten?: Unwritten): void => {
    // A new record would hide the damage. Only a marker can change then, and the next read takes it in.
    if (damage) return;
    const ignore = `${place.dir}/.jobs/.gitignore`;
    if (!exists(place.root, ignore)) writeText(place.root, ignore, "*\n");
    const record = { version: FORMAT_VERSION, jobs: [...jobs.values()], run, queue, unwritten };
    writeJson(place.root, recordPath(place), record);
  };
  if (changes.length > 1) save(unwrittenBy(place, changes));
  for (const change of changes) applyChange(place, change);
  if (changes.length > 0 || exists(place.root, recordPath(place))) save();
}

/** The one writer: lock, read, let `change` edit the roster, write. Gives what `change` gave. */
export function changeJobs<T>(owner: Owner, change: (roster: Roster) => T): Promise<T> {
  if ("slug" in owner) {
    return withGroupLock(owner, () => {
      const { roster, behind } = loadGroup(owner);
      const shown = viewsOf(owner, roster);
      for (const name of behind) shown.delete(name);
      const result = change(roster);
      saveGroup(owner, roster, changesFor(owner, shown, roster));
      return result;
    });
  }
  const [{ root }, path] = [owner, recordPath(owner)];
  return withLock(root, path, () => {
    const { batchId = owner.id, nodes } = readJson(root, path, BatchFile) ?? {};
    const jobs = byKey(nodes);
    const result = change({ jobs, queue: [] });
    writeJson(root, path, { version: FORMAT_VERSION, batchId, nodes: [...jobs.values()] });
    return result;
  });
}
