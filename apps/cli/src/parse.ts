import { parseArgs } from "node:util";
import { type Command, flagName, table } from "@peaks/commands";
import { checkArguments, flagsOf, optionsOf, type Parsed } from "./arguments.js";

const isFlag = (word: string): boolean => word.startsWith("-");

/** The command that the leading words name. The longest name wins. */
export function findCommand(argv: string[]): Command | undefined {
  const named = (words: number): Command | undefined => {
    const name = argv.slice(0, words).join(" ");
    return table.find((command) => command.name === name && name.split(" ").length === words);
  };
  return named(3) ?? named(2) ?? named(1);
}

/**
 * Joins each flag to a value that starts with a dash, such as a Markdown list, which both parsers
 * would otherwise take for more flags.
 */
export function joinDashValues(command: Command, argv: string[]): string[] {
  const takesValue = flagsOf(command, ({ type }) => type !== "boolean");
  const flags = ["--help", "--no-json", ...flagsOf(command, () => true)];
  const joined: string[] = [];
  for (const word of argv) {
    const isDashValue = isFlag(word) && !flags.includes(flagName(word.split("=")[0] ?? ""));
    const afterFlag = takesValue.includes(joined.at(-1) ?? "");
    joined.push(isDashValue && afterFlag ? `${joined.pop()}=${word}` : word);
  }
  return joined;
}

/** Rewrites `--file a b` as `--file a --file b`, where `b` cannot be a positional argument. */
function repeatListFlags(command: Command, argv: string[]): string[] {
  if (optionsOf(command).some(([, option]) => option.positional)) return argv;
  const lists = flagsOf(command, ({ type }) => type === "list");
  let open: string | undefined;
  return argv.flatMap((word, at) => {
    if (isFlag(word)) open = lists.find((flag) => flag === word.split("=")[0]);
    else if (open && argv[at - 1] !== open) return [open, word];
    return word;
  });
}

/** Parses a plainly written command line with Node's own parser. Anything else is left to yargs. */
export function parseFast(command: Command, argv: string[]): Parsed | undefined {
  const all = optionsOf(command);
  const flags = all.filter(([, option]) => !option.positional);
  const positionals = all.filter(([, option]) => option.positional);
  const options = Object.fromEntries(
    flags.map(([key, { type }]) => [
      flagName(key),
      { type: type === "boolean" ? type : "string", multiple: true } as const,
    ]),
  );
  try {
    const args = argv.slice(command.name.split(" ").length);
    // Node loads its parser on first use, and a line without flags has no need of it.
    const parsed: { values: Parsed["values"]; positionals: string[] } = args.some(isFlag)
      ? parseArgs({ args, options, allowPositionals: true })
      : { values: {}, positionals: args };
    if (parsed.positionals.length > positionals.length) return undefined;
    const values = Object.fromEntries([
      ...flags.map(([key]) => [key, parsed.values[flagName(key)]]),
      ...positionals.map(([key], index) => [key, parsed.positionals[index]]),
    ]);
    return { command, values };
  } catch {
    return undefined;
  }
}

/** Parses a command line, loading yargs only if it is needed. Help comes back as text. */
export async function parse(argv: string[]): Promise<Parsed | string> {
  if (argv.length === 0) return parse(["--help"]);
  const command = findCommand(argv);
  const listing = !command && (await import("./help.js")).overview(argv);
  if (listing) return listing;
  if (argv[0] === "help") return parse([...argv.slice(1), "--help"]);
  const words = command ? repeatListFlags(command, joinDashValues(command, argv)) : argv;
  const parsed = command && parseFast(command, words);
  if (parsed) return parsed;
  const { parseWithYargs } = await import("./yargs-parser.js");
  return parseWithYargs(table, words, command?.name);
}

/** Throws unless the words parse. `placeholder` stands for any value. */
export async function checkParses(words: string[], placeholder: string): Promise<void> {
  const parsed = await parse(words);
  if (typeof parsed === "string") return;
  const values = { ...parsed.values };
  for (const [key, { choices }] of optionsOf(parsed.command)) {
    if (choices && String(values[key]) === placeholder) values[key] = choices[0];
  }
  checkArguments({ ...parsed, values });
}
