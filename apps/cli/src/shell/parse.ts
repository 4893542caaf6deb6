import type { Parsed } from "./arguments.js";
import type { Command } from "./command.js";
import { findCommand, joinDashValues, parseFast, repeatListFlags } from "./fast-parser.js";

/** Parses a command line, loading yargs only if it is needed. Help comes back as text. */
export async function parse(table: readonly Command[], argv: string[]): Promise<Parsed | string> {
  const command = findCommand(table, argv);
  const words = command ? repeatListFlags(command, joinDashValues(command, argv)) : argv;
  const parsed = command && parseFast(command, words);
  if (parsed) return parsed;
  const { parseWithYargs } = await import("./yargs-parser.js");
  return parseWithYargs(table, words.length > 0 ? words : ["--help"], command?.name);
}
