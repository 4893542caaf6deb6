import { type Command, flagName, globalOptions, type Option, usageError } from "@peaks/commands";
import { parseId } from "@peaks/runtime-fs";

/** A command line as either parser understood it: unchecked values by option key. */
export interface Parsed {
  command: Command;
  values: Record<string, unknown>;
}

export function optionsOf(command: Command): [key: string, option: Option][] {
  return Object.entries({ ...command.options, ...globalOptions });
}

/** The flags, such as `--session-id`, of a command's options that pass a test. */
export function flagsOf(command: Command, test: (option: Option) => boolean): string[] {
  return optionsOf(command).flatMap(([key, option]) => (test(option) ? `--${flagName(key)}` : []));
}

function checkText(text: string, label: string, option: Option, faults: string[]): unknown {
  if (option.id) return parseId(text, label);
  if (option.type === "count") {
    if (!/^\d{1,15}$/.test(text)) faults.push(`${label} takes a whole number, not "${text}".`);
    return Number(text);
  }
  if (!option.choices) return text;
  const choice = option.choices.find((name) => name.toLowerCase() === text.toLowerCase());
  if (!choice) faults.push(`${label} is one of ${option.choices.join(", ")}; not "${text}".`);
  return choice;
}

/** Turns parsed values into a handler's arguments, naming everything that is wrong at once. */
export function checkArguments({ command, values }: Parsed): Record<string, unknown> {
  const faults: string[] = [];
  const args: Record<string, unknown> = {};
  for (const [key, option] of optionsOf(command)) {
    const given = [values[key] ?? []].flat();
    if (option.type === "boolean") {
      args[key] = given.at(-1) === true;
      continue;
    }
    const label = option.positional ? `<${flagName(key)}>` : `--${flagName(key)}`;
    const checked = given.map((value) => checkText(String(value), label, option, faults));
    if (option.required && !given.some((value) => String(value).trim())) {
      faults.push(`${label} is required.`);
    }
    args[key] = option.type === "list" ? checked : checked.at(-1);
  }
  if (faults.length > 0) throw usageError(faults.join(" "), command.name);
  return args.dryRun ? { ...args, apply: false } : args;
}
