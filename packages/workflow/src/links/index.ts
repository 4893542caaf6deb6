import { errorMessage } from "@peaks/runtime-fs";
import { dispatch } from "./dispatch.js";
import type { Addition, Link } from "./link.js";
import { memory } from "./memory.js";
import { openspec } from "./openspec.js";
import { scan } from "./scan.js";
import { work } from "./work.js";

/** Each link is a small file that imports its feature only once it knows that the feature applies. */
const links: Link[] = [
  // In the order in which they speak.
  memory,
  scan,
  openspec,
  work,
  dispatch,
];

/** Asks every link in turn, and gives the answers of those that have one. */
export async function askLinks<T>(
  ask: (link: Link) => Promise<T | undefined> | undefined,
): Promise<T[]> {
  const answers: T[] = [];
  for (const link of links) {
    const answer = await ask(link);
    if (answer !== undefined) answers.push(answer);
  }
  return answers;
}

/** Runs work that follows a change already made. Its failure cannot undo that, so it is a warning. */
export async function followUp(
  work: () => Promise<Addition | undefined> | undefined,
): Promise<Addition | undefined> {
  try {
    return await work();
  } catch (error) {
    return { warnings: [errorMessage(error)] };
  }
}

/** Tells every link about a change. */
export function tellLinks(
  tell: (link: Link) => Promise<Addition | undefined> | undefined,
): Promise<Addition[]> {
  return askLinks((link) => followUp(() => tell(link)));
}
