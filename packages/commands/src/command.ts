import type { Handler } from "./handler.js";
import type { Args, Option, Options } from "./option.js";

/** The headings of `peaks --help`, in order. */
export const helpGroups = ["A request", "The project", "Setting up"] as const;
type HelpGroup = (typeof helpGroups)[number];

/** A row of the command table. */
export interface Command {
  /** The words after `peaks`. */
  name: string;
  summary: string;
  /** A whole command line that parses. By default it is the command with the samples of its arguments. */
  example: string;
  /** An agent host runs it and reads its text as it is. A fault goes to stderr, and the status is 0. */
  forHost?: true;
  /** For a command of daily use, its heading in `peaks --help`. The others are listed with `--all`. */
  daily?: HelpGroup;
  options: Options;
  load(): Promise<Handler<Record<string, unknown>>>;
}

/** A row that is being written. `O` is the type of its options, which its handler has to take. */
class Draft<O extends Options> {
  constructor(private readonly row: Omit<Command, "load" | "example"> & { example?: string }) {}

  example(example: string): Draft<O> {
    return new Draft({ ...this.row, example });
  }

  options<Given extends Options>(options: Given): Draft<Given> {
    return new Draft({ ...this.row, options });
  }

  daily(group: HelpGroup): Draft<O> {
    return new Draft({ ...this.row, daily: group });
  }

  forHost(): Draft<O> {
    return new Draft({ ...this.row, forHost: true });
  }

  /** Ends the row with its handler: an export of a file that loads only when the command runs. */
  runs<Name extends string>(
    file: () => Promise<Record<NoInfer<Name>, Handler<Args<O>>>>,
    name: Name,
  ): Command {
    const samples = Object.values(this.row.options).flatMap(({ sample }) => sample ?? []);
    const example = ["peaks", this.row.name, ...samples].join(" ");
    // `checkArguments` builds the handler's arguments from these same options.
    return { example, ...this.row, load: async () => (await file())[name] } as Command;
  }
}

/** Begins a row of the command table. */
export function command(name: string, summary: string): Draft<Record<never, Option>> {
  return new Draft({ name, summary, options: {} });
}
