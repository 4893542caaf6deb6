import { resolve } from "node:path";
import { exists, PeaksError, type Report } from "@peaks/runtime-fs";
import { action } from "@peaks/text";
import type { LinkedContext } from "@peaks/workflow";

export interface CliContext extends LinkedContext {
  /** The folders of the skills and of the board's page, which ship with the CLI. */
  assets: { skills: string; board: string };
  /** Throws unless these words are a command line that parses. `placeholder` stands for any value. */
  parseCommand(words: string[], placeholder: string): Promise<void>;
  /** The current folder, against which typed paths are resolved. */
  cwd: string;
  /** What was piped in, and whether `--project` was given. A terminal is not waited for. */
  fromHost(): { input: string; pinned: boolean };
  /** Prints a later reply, for a command that keeps running. */
  redraw(reply: Reply): void;
}

/** A handler's result. Text and JSON are two views of it. */
export interface Reply extends Report {
  /** The lines for a person. The CLI adds the failure, the warnings and the next actions. */
  text(): string[];
  /** The text is a document, to which nothing is added. */
  isDocument?: boolean;
}

export type Handler<A> = (ctx: CliContext, args: A) => Reply | Promise<Reply>;

/** Lines for a person. Whatever is no string is left out, so a line may be `condition && text`. */
export type Lines = (string | false | null | undefined)[];

/** Adds the text view to a library's report. */
export function reply<Data extends object>(
  report: Report<Data>,
  text: (data: Data) => Lines,
): Reply {
  return { ...report, text: () => text(report.data).filter((line) => typeof line === "string") };
}

/** A handler that calls one library function and adds the text view to its report. */
export function handler<A, Data extends object>(
  run: (ctx: CliContext, args: A) => Report<Data> | Promise<Report<Data>>,
  text: (data: Data) => Lines,
): Handler<A> {
  return async (ctx, args) => reply(await run(ctx, args), text);
}

/** The handler that takes a library function's own options as its arguments. */
export type HandlerOf<Run extends (ctx: CliContext, args: never) => unknown> = Handler<
  Parameters<Run>[1]
>;

/** The handler of a command whose one argument is `Key`. */
export type On<Key extends string> = Handler<Record<Key, string>>;

/** `handler` for a library function that takes the one argument `key`, such as a group's slug. */
export function handlerOn<Key extends string, Data extends object>(
  key: Key,
  run: (ctx: CliContext, value: string) => Report<Data> | Promise<Report<Data>>,
  text: (data: Data, value: string) => Lines,
): On<Key> {
  return async (ctx, args) => reply(await run(ctx, args[key]), (data) => text(data, args[key]));
}

export function usageError(message: string, name = ""): PeaksError {
  return new PeaksError("USAGE", message, {
    nextActions: [action(`peaks ${name}`.trimEnd(), "--help")],
  });
}

/** Resolves a typed path from the current folder if it exists there, else from the project root. */
export function typedPath({ cwd, root }: CliContext, path: string): string {
  return resolve(exists(cwd, path) ? cwd : root, path);
}
