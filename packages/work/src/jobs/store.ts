import {
  attempt,
  type Context,
  exists,
  FORMAT_VERSION,
  PeaksError,
  readJson,
  writeJson,
} from "@peaks/runtime-fs";
import * as v from "valibot";
import { byId, timestamp, wdIdOf } from "../format/terms.js";
import { ensureFile, type Place, withGroupLock, workError } from "../place.js";
import { answered, Job, type JobAnswer, jobOf, jobsById, type Roster, Run, sent } from "./job.js";
import type { Unwritten, ViewChange } from "./kit.js";
import { applyChange, changesFor, takeIn, unwrittenBy, viewsOf } from "./kit.js";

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

const recordPath = ({ dir }: Place): string => `${dir}/.jobs/jobs.json`;

/** `behind` names the kit's files that a killed write did not reach. */
function loadGroup(place: Place): { roster: Roster; behind: string[] } {
  const found = attempt(() => readJson(place.root, recordPath(place), GroupFile));
  const [saved, damage] = found instanceof PeaksError ? [undefined, found] : [found];
  if (damage?.code === "UNSUPPORTED_VERSION") throw damage;
  if (damage) damage.message += " Delete it to go by the markers and .orchestrator/.";
  const { jobs, run, queue = [], unwritten } = saved ?? {};
  const roster = { place, jobs: jobsById(jobs), run, queue, damage };
  const behind = takeIn(roster, unwritten);
  return { roster: { ...roster, jobs: jobsById([...roster.jobs.values()].sort(byId)) }, behind };
}

/** A group's jobs as they stand, with whatever the kit has changed since. Writes nothing. */
export const readJobs = (place: Place): Roster => loadGroup(place).roster;

/** The record goes first and says what is still to be written, so a kill loses no part of a change. */
function saveGroup({ place, jobs, run, queue, damage }: Roster, changes: ViewChange[]): void {
  const save = (unwritten?: Unwritten): void => {
    // A new record would hide the damage. Only a marker can change then, and the next read takes it in.
    if (damage) return;
    ensureFile(place.root, `${place.dir}/.jobs/.gitignore`, "*\n");
    const record = { version: FORMAT_VERSION, jobs: [...jobs.values()], run, queue, unwritten };
    writeJson(place.root, recordPath(place), record);
  };
  if (changes.length > 1) save(unwrittenBy(place, changes));
  for (const change of changes) applyChange(place, change);
  if (changes.length > 0 || exists(place.root, recordPath(place))) save();
}

/** The one writer: lock, read, let `change` edit the roster, write. Gives what `change` gave. */
export function changeJobs<T>(place: Place, change: (roster: Roster) => T): Promise<T> {
  return withGroupLock(place, () => {
    const { roster, behind } = loadGroup(place);
    const shown = viewsOf(roster);
    for (const name of behind) shown.delete(name);
    const result = change(roster);
    saveGroup(roster, changesFor(shown, roster));
    return result;
  });
}

/** Whether a WD was handed to a sub-agent that has not reported. */
export function isHandedOut(place: Place, id: string): boolean {
  return jobOf(readJobs(place), id).status === "running";
}

export async function beginMarker(ctx: Context, place: Place, id: string): Promise<void> {
  const at = timestamp(ctx.now());
  await changeJobs(place, (roster) => roster.jobs.set(id, sent(jobOf(roster, id), at)));
}

/** Records what came of a WD's sub-agent. A WD that was never handed out gives `undefined`. */
export function answerMarker(
  ctx: Context,
  place: Place,
  id: string,
  answer: JobAnswer,
): Promise<Job | undefined> {
  const { slug } = place;
  return changeJobs(place, (roster) => {
    const job = jobOf(roster, id);
    if (job.status === "waiting") return undefined;
    if (job.damage) throw workError("DAMAGED_FILE", job.damage, "dispatch", "clear", slug, id);
    return roster.jobs.set(id, answered(job, answer, timestamp(ctx.now()))).get(id);
  });
}
