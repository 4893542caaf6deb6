import type { Command } from "@peaks/commands";
import type { Parsed } from "./arguments.js";
import { checkArguments, optionsOf } from "./arguments.js";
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

/** Throws unless the words parse. `placeholder` stands for any value. */
export async function checkParses(
  table: readonly Command[],
  words: string[],
  placeholder: string,
): Promise<void> {
  const parsed = await parse(table, words);
  if (typeof parsed === "string") return;
  const values = { ...parsed.values };
  for (const [key, { choices }] of optionsOf(parsed.command)) {
    if (choices && String(values[key]) === placeholder) values[key] = choices[0];
  }
  checkArguments({ ...parsed, values });
}
