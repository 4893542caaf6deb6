import type { Scene, Size } from "./stage.js";

/** One thing to measure. */
export interface Case {
  /** The words after `peaks`. Double quotes keep words together. */
  line: string;
  /** Tells apart cases with the same line. */
  note?: string;
  scene: Scene;
  /** What the process reads on stdin. */
  input?: string;
  /** The command prints its own format, so it gets no `--json`. */
  plain?: true;
  /** What the output holds only if the work was really done. An empty string means no output. */
  shows: string | RegExp | ((scale: number) => string);
  /** The call is meant to run the project's checks. Any other call that does is at fault. */
  runsChecks?: true;
  /** The most time allowed, as a multiple of an empty script's. */
  budget?: Partial<Record<Size, number>>;
}

export function caseName({ line, note }: Case): string {
  const command = line.replace(/ (--|").*/, "");
  return note ? `${command} (${note})` : command;
}

export function words(line: string): string[] {
  return [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
}

export function isShown({ shows }: Case, output: string, scale: number): boolean {
  if (shows instanceof RegExp) return shows.test(output);
  if (shows === "") return output === "";
  return output.includes(typeof shows === "string" ? shows : shows(scale));
}
