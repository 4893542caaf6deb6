import { quoteFor, type Shell, userShell } from "./quote.js";

/** Something to run next. It stays data until it is printed, as text or as JSON. */
export class Action {
  /** The program and its subcommand, such as `peaks request reopen`. */
  readonly command: string;
  readonly args: readonly string[];
  /** What has to succeed before it. */
  readonly first: Action | undefined;

  constructor(command: string, args: readonly string[], first?: Action) {
    this.command = command;
    this.args = args;
    this.first = first;
  }

  /** The same action with one more flag. A flag that it already has keeps its value. */
  with(flag: string, ...values: string[]): Action {
    if (this.args.includes(flag)) return this;
    return new Action(this.command, [...this.args, flag, ...values], this.first);
  }

  /** The line that runs as printed in a shell. */
  lineFor(shell: Shell): string {
    const line = [this.command, ...this.args.map((arg) => quoteFor(shell, arg))].join(" ");
    const first = this.first?.lineFor(shell);
    if (!first) return line;
    // The PowerShell that comes with Windows has no `&&`.
    return shell === "powershell" ? `${first}; if ($?) { ${line} }` : `${first} && ${line}`;
  }

  toString(): string {
    return this.lineFor(userShell(process.platform, process.env));
  }

  toJSON(): string {
    return this.toString();
  }
}

/** An action. Arguments that are `false` or absent are left out. */
export function action(command: string, ...args: (string | false | null | undefined)[]): Action {
  return new Action(
    command,
    args.filter((arg) => typeof arg === "string"),
  );
}

/** Each action once, in order. */
export function distinctActions(actions: readonly Action[]): Action[] {
  return [...new Map(actions.map((each) => [String(each), each])).values()];
}
