import { type Command, flagName, globalOptions, type Option, usageError } from "@peaks/commands";
import yargs, { type Argv } from "yargs";
import manifest from "../package.json" with { type: "json" };
import { flagsOf, optionsOf, type Parsed } from "./arguments.js";
import { completion } from "./help.js";

function describe({ describe, choices, required, type }: Option): string {
  const notes = [choices?.join(", "), type === "list" && "repeatable", required && "required"];
  const note = notes.filter(Boolean).join("; ");
  return note ? `${describe} (${note})` : describe;
}

/** yargs only splits the line. `checkArguments` judges the values, as it does for the fast path. */
function declare(parser: Argv, command: Command): Argv {
  for (const [key, option] of optionsOf(command)) {
    const [name, text] = [flagName(key), describe(option)];
    if (option.positional) parser.positional(name, { type: "string", describe: text });
    else if (option.type === "boolean") parser.option(name, { type: "boolean", describe: text });
    else parser.option(name, { type: "string", requiresArg: true, describe: text });
  }
  return parser.example(command.example, "");
}

/** Registers the commands below `prefix`, and a group for each word that leads to more. */
function register(
  parser: Argv,
  table: readonly Command[],
  prefix: string[],
  found: (parsed: Parsed) => void,
): Argv {
  const wordOf = (command: Command): string => command.name.split(" ")[prefix.length] ?? "";
  for (const word of new Set(table.map(wordOf))) {
    const path = [...prefix, word];
    const members = table.filter((command) => wordOf(command) === word);
    const own = members.find((command) => command.name === path.join(" "));
    const below = members.filter((command) => command !== own);
    const slots = own ? optionsOf(own).filter(([, option]) => option.positional) : [];
    const usage = [word, ...slots.map(([key]) => `[${flagName(key)}]`)].join(" ");
    const verbs = new Set(below.map((command) => command.name.split(" ")[path.length]));
    parser.command(
      usage,
      own?.summary ?? [...verbs].join(", "),
      (inner) => {
        register(inner, below, path, found);
        return own ? declare(inner, own) : inner.demandCommand(1, "Name a subcommand.");
      },
      (values) => own && found({ command: own, values }),
    );
  }
  return parser.recommendCommands();
}

/** Rewrites `--no-json` as `--json=false`. yargs' own negation would also catch `--no-hooks`, a flag. */
function spellOutNegations(table: readonly Command[], argv: string[]): string[] {
  const named = table.filter(({ name }) => name.split(" ").every((word) => argv.includes(word)));
  const flags = named.flatMap((command) => flagsOf(command, () => true));
  return argv.map((word) =>
    flags.includes(word) ? word : word.replace(/^--no-([a-z-]+)$/, "--$1=false"),
  );
}

/** Parses any command line. Help, the version and completions come back as text. */
export async function parseWithYargs(
  table: readonly Command[],
  argv: string[],
  name?: string,
): Promise<Parsed | string> {
  let parsed: Parsed | undefined;
  const faults: string[] = [];
  const parser = yargs()
    .fail((message) => faults.push(message))
    .scriptName("peaks")
    .locale("en")
    .version(manifest.version)
    .alias("help", "h")
    .parserConfiguration({
      "boolean-negation": false,
      "dot-notation": false,
      "parse-positional-numbers": false,
    })
    .options(globalOptions)
    .strict()
    .demandCommand(1, "Name a command.")
    .wrap(Math.min(100, process.stdout.columns ?? 100));
  register(parser, table, [], (result) => {
    parsed = result;
  }).completion(completion.name, completion.summary);
  const output = await new Promise<string>((resolve) => {
    parser.parse(spellOutNegations(table, argv), {}, (_error, _values, text) => resolve(text));
  });
  if (faults.length > 0) throw usageError([...new Set(faults)].join(" "), name);
  // Bash passes the `:` of `presence:` as a word of its own. The completion script has to drop it,
  // or it would offer only words that start with `:`. The same goes for `=`.
  return parsed ?? output.replace(/(?<=-- "\$\{cur_word)(?=\}")/, "#[:=]");
}
