import { join } from "node:path";
import type { Only } from "../runners/narrow.js";

export interface TapSettings {
  /** The path of the tap's program. */
  tap: string;
  /** The repository's top. A runner that starts outside it is some test's business. */
  top: string;
  /** Whether runners are to report. Without this, the tap only steers other tools. */
  reports: boolean;
  only?: Only;
  /** Runners exit with 0 whatever their tests do, so that the rest of the script runs too. */
  keepsGoing?: boolean;
  /** The shell for package scripts. */
  scriptShell: string;
}

/** A tap's settings and its private folder. */
export interface TapPlace extends TapSettings {
  folder: string;
}

export function binOf(folder: string): string {
  return join(folder, "bin");
}

/** The flag in `NODE_OPTIONS` that loads the tap. */
export function preloadOf(folder: string): string {
  return `--require ${JSON.stringify(join(folder, "preload.cjs"))}`;
}

/** The tap notes each runner that starts in a file with this ending, beside where its report will be. */
export const CALL = ".call.json";

/** With `keepsGoing`, a file with this ending says that the runner would have exited with a failure. */
export const FAILED = ".failed";
