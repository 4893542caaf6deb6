import { type Envelope, type Project, Random } from "@peaks/testkit/drive";
import { type Ending, type Fate, launch } from "./launch.js";
import { kinds, type Operation } from "./operations.js";
import type { World } from "./world.js";

const PROCESSES = 12;
const MOST_WRITES = 6;

export interface Attempt extends Ending {
  kind: string;
  project: Project;
  operation: Operation;
  /** Absent for a hook, and for a process that printed none. */
  envelope?: Envelope;
}

export async function attempt(
  planned: Pick<Attempt, "kind" | "project" | "operation">,
  fate?: Fate,
): Promise<Attempt> {
  const { kind, project, operation } = planned;
  const { args, input } = operation;
  const ending = await launch(project, input ? args : [...args, "--json"], input, fate);
  const printed = !input && /^\{.*\}\n$/.test(ending.stdout);
  return {
    ...ending,
    kind,
    project,
    operation,
    envelope: printed ? JSON.parse(ending.stdout) : undefined,
  };
}

/** Does something for each item, with twelve under way at a time. */
export async function inParallel<T>(items: T[], act: (item: T) => unknown): Promise<void> {
  const queue = items.values();
  const worker = async (): Promise<void> => {
    for (const item of queue) await act(item);
  };
  await Promise.all(Array.from({ length: PROCESSES }, worker));
}

/** Of every 100 processes, 12 are to die late in a usual lifetime, and 4 in a write. */
function drawFate(random: Random, done: Attempt[]): Fate {
  const [roll, percent, write] = [
    random.below(100),
    30 + random.below(70),
    1 + random.below(MOST_WRITES),
  ];
  const recent = done
    .slice(-50)
    .map(({ ms }) => ms)
    .sort((a, b) => a - b);
  const usualMs = recent[recent.length >> 1] ?? 500;
  if (roll < 12) return { afterMs: (usualMs * percent) / 100 };
  return roll < 16 ? { atWrite: write } : {};
}

/** Runs the operations. The seed decides each one and its fate; the machine decides how they meet. */
export async function storm(world: World, seed: string, count: number): Promise<Attempt[]> {
  const done: Attempt[] = [];
  await inParallel([...Array(count).keys()], async (index) => {
    const random = new Random(`${seed}/${index}`);
    const [kind, draw] = random.pick(Object.entries(kinds));
    const project = random.pick(world.windows);
    const operation = draw({
      mark: `op${index}x`,
      project,
      world,
      random,
      progress: index / count,
    });
    done.push(await attempt({ kind, project, operation }, drawFate(random, done)));
  });
  return done;
}
