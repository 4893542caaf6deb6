import type { Project } from "@peaks/testkit/drive";
import { type Attempt, attempt, storm } from "./storm.js";
import * as verify from "./verify.js";
import { prepare } from "./world.js";

export interface Result {
  attempts: Attempt[];
  /** Each killed operation, run again afterwards. */
  retries: Attempt[];
  /** The dead locks and temporary files that no later command came upon. */
  leftovers: string[];
  /** What broke each promise. All are empty after a good run. */
  faults: Record<string, string[]>;
}

/** Runs the stress test in a new shop. */
export async function stress(shop: Project, seed: string, operations: number): Promise<Result> {
  const world = await prepare(shop, operations);
  const project = shop.window("right");
  const attempts = await storm(world, seed, operations);
  // These are judged before a retry can write over the evidence.
  const [torn, lost] = [await verify.tornFiles(project), await verify.lostWrites(attempts)];

  const retries: Attempt[] = [];
  for (const each of attempts) if (each.killed) retries.push(await attempt(each));
  const started = attempts.flatMap(({ kind, operation: { args } }) =>
    kind === "start" ? String(args[args.indexOf("--id") + 1]) : [],
  );
  return {
    attempts,
    retries,
    leftovers: verify.leftovers(project),
    faults: {
      "Wrong failures": verify.wrongFailures([...attempts, ...retries]),
      "Lost writes": [...lost, ...(await verify.lostWrites(retries))],
      "Torn files": torn,
      "Requests that cannot go on": await verify.unfinishable(project, world, started),
      "Complaints from doctor": await verify.doctorComplaints(project),
    },
  };
}
