import type { Report } from "@peaks/runtime-fs";
import { PeaksError } from "@peaks/runtime-fs";
import type { LinkedContext } from "@peaks/workflow";

/** One flag or positional argument. Its key is camelCase, and its flag the same in kebab-case. */
export interface Option {
  /** A `list` takes several values, or its flag again. A `count` is a whole number, zero or more. */
  type: "string" | "boolean" | "count" | "list";
  describe: string;
  required?: true;
  /** Positional arguments are taken in the order of their keys. */
  positional?: true;
  choices?: readonly string[];
  /** What completion offers for a value that is not held to `choices`. */
  suggestions?: readonly string[];
  /** The value is an id, and anything else is `INVALID_ID`. */
  id?: true;
}

export type Options = Readonly<Record<string, Option>>;

type Text<O> = O extends { choices: readonly (infer Choice)[] } ? Choice : string;
type Scalar<O> = O extends { type: "count" } ? number : Text<O>;
type Value<O> = O extends { type: "boolean" }
  ? boolean
  : O extends { type: "list" }
    ? Text<O>[]
    : Scalar<O> | (O extends { required: true } ? never : undefined);

export type Args<O extends Options> = { -readonly [Key in keyof O]: Value<O[Key]> };

export interface CliContext extends LinkedContext {
  /** The folders of the skills and of the board's page, which ship with the CLI. */
  assets: { skills: string; board: string };
  /** Throws unless these words are a command line that parses. `placeholder` stands for any value. */
  parseCommand(words: string[], placeholder: string): Promise<void>;
  /** The current folder, against which typed paths are resolved. */
  cwd: string;
  /** Prints a later reply, for a command that keeps running. */
  redraw(reply: Reply): void;
}

/** A handler's result. Text and JSON are two views of it. */
export interface Reply extends Report {
  /** The lines for a person. The CLI adds the failure, the warnings and the next actions. */
  text(): string[];
}

export type Handler<A> = (ctx: CliContext, args: A) => Reply | Promise<Reply>;

interface Definition<O extends Options, A> {
  /** The words after `peaks`. */
  name: string;
  summary: string;
  /** A whole command line that parses. By default it is the command with no arguments. */
  example?: string;
  /** An agent host runs it and reads its text as it is. A fault goes to stderr, and the status is 0. */
  forHost?: true;
  options: O;
  load(): Promise<Handler<A>>;
}

export type Command = Definition<Options, Record<string, unknown>> & { example: string };

/** Makes a row of the command table, checking that the handler takes what the options give. */
export function command<const O extends Options>(
  definition: Definition<O, NoInfer<Args<O>>>,
): Command {
  definition.example ??= `peaks ${definition.name}`;
  // `checkArguments` builds the handler's arguments from these same options.
  return definition as unknown as Command;
}

/** Adds the text view to a library's report. */
export function reply<Data extends object>(
  report: Report<Data>,
  text: (data: Data) => (string | false | null | undefined)[],
): Reply {
  return { ...report, text: () => text(report.data).filter((line) => typeof line === "string") };
}

export function flagName(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/**
 * A handler that calls one library function and adds the text view to its report. Its arguments'
 * type is copied key by key, so that the built types need no name that a library keeps to itself.
 */
export function handler<A, Data extends object>(
  run: (ctx: CliContext, args: A) => Report<Data> | Promise<Report<Data>>,
  text: (data: Data) => (string | false | null | undefined)[],
): Handler<{ [Key in keyof A]: A[Key] }> {
  return async (ctx, args) => reply(await run(ctx, args), text);
}

/** The handler that takes a library function's own options as its arguments. */
export type HandlerOf<Run extends (ctx: CliContext, args: never) => unknown> = Handler<
  Parameters<Run>[1]
>;

export function usageError(message: string, name = ""): PeaksError {
  return new PeaksError("USAGE", message, { nextActions: [`peaks ${name && `${name} `}--help`] });
}
