import { table } from "@peaks/commands";
import type { Context } from "@peaks/runtime-fs";
import type { Scene, Size } from "./stage.js";

/** One thing to measure. */
export interface Case {
  /** The words after `peaks`. Double quotes keep words together. For a `call`, its name. */
  line: string;
  /** Prepares a library call, which is measured in place of a command. */
  call?(ctx: Context, scale: number): () => unknown;
  /** Tells apart cases with the same line. */
  note?: string;
  scene: Scene;
  /** The project is not put back between calls, which would outdate a cache of file times. */
  repeated?: true;
  /** What the process reads on stdin. */
  input?: string;
  /** The command prints its own format, so it gets no `--json`. */
  plain?: true;
  /** What the output holds only if the work was really done. An empty string means no output. */
  shows: string | RegExp | ((scale: number) => string);
  /** A path that the call must write, for one that shows nothing. */
  writes?: RegExp;
  /** The call is meant to run the project's checks. Any other call that does is at fault. */
  runsChecks?: true;
  /** The most time allowed, as a multiple of an empty script's. */
  budget?: Partial<Record<Size, number>>;
}

/** The longest name in the command table that a line begins with. */
export function commandOf(line: string): string | undefined {
  const names = table.map(({ name }) => name).filter((name) => `${line} `.startsWith(`${name} `));
  return names.sort((a, b) => b.length - a.length)[0];
}

export function caseName({ line, note }: Case): string {
  const name = commandOf(line) ?? line;
  return note ? `${name} (${note})` : name;
}

export function words(line: string): string[] {
  return [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
}

export function isShown({ shows }: Case, output: string, scale: number): boolean {
  if (shows instanceof RegExp) return shows.test(output);
  if (shows === "") return output === "";
  return output.includes(typeof shows === "string" ? shows : shows(scale));
}

/** Cases that start from one scene: each command line, and what it shows. */
export function from(scene: Scene, lines: Record<string, Case["shows"]>): Case[] {
  return Object.entries(lines).map(([line, shows]) => ({ line, scene, shows }));
}

/** The part of a case that delivers a hook event. */
export function hook(event: string): Pick<Case, "line" | "note" | "input" | "plain"> {
  const input = JSON.stringify({ session_id: "bench", tool_use_id: "call-1" });
  return { line: `hook ${event}`, note: event, input, plain: true };
}
