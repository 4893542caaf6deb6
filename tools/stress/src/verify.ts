import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { setTimeout } from "node:timers/promises";
import { errorMessage, isTempFile } from "@peaks/runtime-fs";
import type { Project } from "@peaks/testkit/drive";
import { type Attempt, inParallel } from "./storm.js";
import type { World } from "./world.js";

/** A lock counts as dead some seconds after its process. */
const UNTIL_DEAD_MS = 7000;

/** Runs a check on each item, and gives what went wrong. */
async function faultsOf<T>(items: T[], check: (item: T) => unknown): Promise<string[]> {
  const faults: string[] = [];
  await inParallel(items, async (item) => {
    try {
      await check(item);
    } catch (error) {
      faults.push(errorMessage(error));
    }
  });
  return faults;
}

function entries(project: Project): { path: string; name: string; isFile: boolean }[] {
  return [".peaks", ".work", "openspec"]
    .filter((top) => project.has(top))
    .flatMap((top) =>
      readdirSync(join(project.root, top), { recursive: true, withFileTypes: true }),
    )
    .map((entry) => ({
      path: relative(project.root, join(entry.parentPath, entry.name)),
      name: entry.name,
      isFile: entry.isFile(),
    }));
}

/** Calls that were not killed, and failed for a reason that they have no right to. */
export function wrongFailures(attempts: Attempt[]): string[] {
  return attempts
    .filter(({ killed, ok, stderr, envelope, operation }) => {
      // A hook exits 0 whatever happens, and tells of a fault on stderr.
      if (killed || (ok && !(operation.input && stderr))) return false;
      return !operation.refusals?.includes(envelope?.code ?? "");
    })
    .map(({ operation, stdout, stderr }) =>
      `${operation.args.join(" ")}: ${stdout}${stderr}`.trim(),
    );
}

export function lostWrites(attempts: Attempt[]): Promise<string[]> {
  const won = new Set<string>();
  const acknowledged = attempts.filter(({ ok }) => ok);
  return faultsOf(acknowledged, ({ operation, envelope }) => {
    const prize = operation.prize?.(envelope?.data);
    assert(prize === undefined || !won.has(prize), `${prize} was given out twice`);
    if (prize) won.add(prize);
    return operation.kept(envelope?.data);
  });
}

export function tornFiles(project: Project): Promise<string[]> {
  const files = entries(project).filter(({ isFile, name }) => isFile && !isTempFile(name));
  return faultsOf(files, ({ path }) => {
    const text = project.read(path);
    if (path.endsWith(".json")) assert.doesNotThrow(() => JSON.parse(text), `${path} is torn`);
    // Logs, caches and copies of code are not lines of text.
    else if (
      !(path.endsWith(".results") && text === "") &&
      !/\/(proof\/logs|_runtime\/(cache|code))\//.test(path)
    )
      assert(text.endsWith("\n"), `${path} is torn`);
  });
}

/** Locks and unfinished writes. */
export function leftovers(project: Project): string[] {
  const left = entries(project).filter(({ name }) => isTempFile(name) || name.endsWith(".lock"));
  return left.map(({ path }) => path);
}

/** Every request that was begun must be whole, and every feature must still close, exactly once. */
export function unfinishable(project: Project, world: World, started: string[]): Promise<string[]> {
  return faultsOf([...started, ...world.features], async (rid) => {
    let { step } = await project.ok("next", "--rid", rid);
    if (started.includes(rid)) return assert.equal(step.id, "prd", `${rid} is at ${step.id}`);
    for (let turns = 0; step.command && turns < 6; turns++) {
      ({ step } = await project.ok("advance", "--rid", rid, "--confirm"));
    }
    assert.equal(step.outcome, "passed", `${rid} ended as ${step.outcome}`);
    const lines = project
      .read(".peaks/PROJECT.md")
      .split("\n")
      .filter((line) => line.includes(rid));
    assert.equal(lines.length, 1, `The timeline has ${rid} ${lines.length} times`);
  });
}

/** What `doctor` fails on, and what is left once its advice about dead locks has been followed. */
export async function doctorComplaints(project: Project): Promise<string[]> {
  if (leftovers(project).length > 0) await setTimeout(UNTIL_DEAD_MS);
  const { data } = await project.peaks("doctor");
  const checks: { id: string; ok: boolean; message: string; fix?: string }[] = data.checks;
  const fix = checks.find(({ id }) => id === "locks")?.fix;
  if (fix) await project.follow(fix);
  return [...checks.filter(({ ok }) => !ok).map(({ message }) => message), ...leftovers(project)];
}
