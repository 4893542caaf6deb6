import { findRoot } from "./root.js";

export type Env = Readonly<Record<string, string | undefined>>;

/** The world as a library sees it. */
export interface Context {
  /** The absolute project root. Every other path is relative to it and written with `/`. */
  root: string;
  /** Where check runs are recorded, if nothing may be written into the root. */
  home?: string;
  env: Env;
  now(): Date;
  /** Told about long work while it runs. */
  progress?(line: string): void;
  /** Has Ctrl+C call `stop` instead of ending the process, until the function that it gives is called. */
  onInterrupt?(stop: () => void): () => void;
}

export interface ContextOptions {
  /** The project, or any folder inside it. */
  project: string;
  env?: Env;
  now?: () => Date;
}

export function createContext({ project, env, now }: ContextOptions): Context {
  return { root: findRoot(project), env: env ?? process.env, now: now ?? (() => new Date()) };
}
