import { flagName, type Option, table } from "@peaks/commands";
import { optionsOf } from "./arguments.js";
import { findCommand } from "./parse.js";

const isBreak = (word: string | undefined): boolean => word === ":" || word === "=";

/** Bash splits `presence:set` and `--type=docs` into three words each. This joins them again. */
function rejoin(pieces: string[]): string[] {
  const words: string[] = [];
  pieces.forEach((piece, at) => {
    const glued = isBreak(piece) || (piece !== "" && isBreak(pieces[at - 1]));
    words.push(glued ? `${words.pop() ?? ""}${piece}` : piece);
  });
  return words;
}

const valuesOf = (option: Option | undefined): readonly string[] =>
  option?.choices ?? option?.suggestions ?? [];

function candidates(before: string[], current: string): readonly string[] {
  const command = findCommand(before);
  const options = command ? optionsOf(command) : [];
  const flags = new Map(
    options.flatMap(([key, option]) => (option.positional ? [] : [[`--${flagName(key)}`, option]])),
  );
  const takesValue = (word = ""): boolean => (flags.get(word)?.type ?? "boolean") !== "boolean";
  const [flag = "", value] = current.split("=");
  if (value !== undefined) return valuesOf(flags.get(flag)).map((each) => `${flag}=${each}`);
  if (takesValue(before.at(-1))) return valuesOf(flags.get(before.at(-1) ?? ""));
  if (current.startsWith("-")) return [...flags.keys(), "--help"];

  const subcommands = [...table.map(({ name }) => name), "completion"]
    .map((name) => name.split(" "))
    .filter((words) => before.every((word, at) => words[at] === word))
    .flatMap((words) => words[before.length] ?? []);
  const given = before
    .slice(command?.name.split(" ").length)
    .filter((word, at, rest) => !word.startsWith("-") && !takesValue(rest[at - 1]));
  const slot = options.filter(([, { positional }]) => positional)[given.length];
  return [...subcommands, ...(slot ? valuesOf(slot[1]) : flags.keys())];
}

/** What may stand in place of the last word, for the script that `peaks completion` prints. */
export function complete(pieces: string[], shell = ""): string[] {
  const words = rejoin(pieces);
  const current = words.pop() ?? "";
  const found = candidates(words, current).filter((word) => word.startsWith(current));
  // The shell replaces only its own last piece, and zsh takes a bare colon to start a description.
  const last = pieces.at(-1) ?? "";
  const kept = current.length - (isBreak(last) ? 0 : last.length);
  return [...new Set(found)].map((word) =>
    shell.includes("zsh") ? word.replaceAll(":", "\\:") : word.slice(kept),
  );
}
