export const hookEvents = [
  "session-start",
  "prompt",
  "pre-tool-use",
  "post-tool-use",
  "pre-compact",
  "stop",
  "session-end",
] as const;
export type HookEvent = (typeof hookEvents)[number];

/** One entry of a host's settings: the host's own name for an event, and what peaks calls it. */
export interface Hook {
  name: string;
  event: HookEvent;
  matcher?: string;
  /** The longest timeout that the host takes for it. */
  maxSeconds?: number;
}

/** Something that `install` adds besides skills and hooks, and that `uninstall` takes back. */
export type Addition =
  | { is: "file"; path: string; text: string }
  | { is: "block"; path: string; text: string }
  | { is: "items"; path: string; list: string[]; items: string[] };

/** How one coding agent differs from the others. Paths are under the project or the home folder. */
export interface Host {
  name: string;
  /** Any of these shows that the host is in use. */
  markers: string[];
  skills: string;
  /** The file with its hooks, and the same in the home folder if that differs. */
  settings: string;
  homeSettings?: string;
  /** Keys that a settings file must have for the host to read it. */
  preamble?: Record<string, number>;
  hooks: Hook[];
  /** One item of an event's list in the settings. */
  entry(command: string, hook: Hook): object;
  /** Where hooks are code, the shipped file that is copied to `settings`. */
  plugin?: string;
  /** Present if the host has a status line. `personal` is a project's other file that may set one. */
  statusLine?: { personal: string };
  additions?(global: boolean): Addition[];
  /** What `--allow` adds. Absent if a request needs no approval. */
  allowances?(global: boolean): Addition[];
  /** The variable with the window's id. If a hook has it, the agent's shell commands have it too. */
  idVariable?: string;
  /** The event that can restore the context after a compaction, if the host has one. */
  afterCompaction?: HookEvent;
  /** It also announces compactions that it then does not make, so only the user's own count. */
  announcesIdly?: boolean;
  /** The reply that adds text to the agent's context. */
  context(text: string, event: string): object;
  /** The reply that keeps the agent from stopping. */
  goOn(reason: string): object;
  /** The reply that has the host ask its user before it runs a shell command. */
  ask(question: string, command: string): object;
}

export const TIMEOUT_SECONDS = 30;
export const SHARED_SKILLS = ".agents/skills";

/** For a host's standing instructions, as it may show the model no more of a skill than its name. */
export const WHEN_TO_USE =
  "For a feature, fix, refactor or other change to this project, follow the skill peaks-solo. To continue earlier work, follow peaks-resume. After a compaction, `peaks next` prints the step that you were at.";

/** The commands of one request, for a host's rules. None of them commits, pushes or edits settings. */
export const requestCommands: string[] = [
  "resume",
  "start",
  "next",
  "advance",
  "prove",
  "request diff",
  "session checkpoint",
  "sc build-dag",
  "sub-agent",
].map((name) => `peaks ${name}`);
