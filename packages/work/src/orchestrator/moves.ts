import { PeaksError } from "@peaks/runtime-fs";
import type { Entry, Run, RunSet } from "./files.js";

// The operations on a run, as changes to its value in memory.

const setNames = { inFlight: "in flight", completed: "completed", blocked: "blocked" };

/** Whether the run has taken a WD off its queue. */
export function isTaken(run: Run, id: string): boolean {
  return run.inFlight.has(id) || run.blocked.has(id) || run.completed.has(id);
}

function takeFrom(run: Run, set: RunSet, id: string): void {
  if (!run[set].delete(id)) throw new PeaksError("WRONG_SET", `${id} is not ${setNames[set]}.`);
}

/** Makes the queue hold these WDs, less those it has taken. Those already in it keep their turn. */
export function enqueue(run: Run, specified: readonly string[]): void {
  const wanted = new Set(specified.filter((id) => !isTaken(run, id)));
  const queue = [...new Set([...run.queue.filter((id) => wanted.has(id)), ...wanted])];
  const isNew = run.state.last_tick_at === undefined;
  if (!isNew && queue.join() !== run.queue.join()) run.state.epoch++;
  run.queue = queue;
}

export function dispatch(run: Run, id: string, entry: Entry): void {
  run.queue = run.queue.filter((queued) => queued !== id);
  run.inFlight.set(id, entry);
  run.state.epoch++;
}

export function complete(run: Run, from: RunSet, id: string, entry: Entry): void {
  takeFrom(run, from, id);
  run.completed.set(id, entry);
  run.state.epoch++;
}

export function block(run: Run, id: string, entry: Entry): void {
  takeFrom(run, "inFlight", id);
  run.blocked.set(id, entry);
  run.state.paused = true;
}

export function requeue(run: Run, from: RunSet, id: string): void {
  takeFrom(run, from, id);
  run.queue = [...run.queue.filter((queued) => queued !== id), id];
  run.state.epoch++;
}
