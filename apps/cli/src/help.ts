import { parseArgs } from "node:util";
import { type Command, helpGroups, table } from "@peaks/commands";

type Section = [heading: string, commands: readonly Pick<Command, "name" | "summary">[]];

/** yargs adds this command itself. */
export const completion = {
  name: "completion",
  summary: "Print the completion script for bash or zsh",
};

function page(sections: Section[], ...footer: string[]): string {
  const width = Math.max(...sections.flatMap(([, rows]) => rows.map(({ name }) => name.length)));
  return [
    "Usage: peaks <command> [--project <folder>] [--json], or peaks --version",
    "Start with `peaks resume`: it says where the work stands.",
    ...sections.flatMap(([heading, rows]) => [
      `\n${heading}`,
      ...rows.map(({ name, summary }) => `  ${name.padEnd(width)}  ${summary}`),
    ]),
    "\n`peaks <command> --help` has a command's options and an example.",
    ...footer,
  ].join("\n");
}

/** The list of commands, if a line asks for help and names none. */
export function overview(args: string[]): string | undefined {
  const { values, positionals } = parseArgs({
    args,
    strict: false,
    options: { project: { type: "string" }, help: { type: "boolean", short: "h" } },
  });
  if (positionals.join(" ") !== "help" && !(values.help && positionals.length === 0)) return;
  if (values.all) return page([["Commands", [...table, completion]]]);
  return page(
    helpGroups.map((group) => [group, table.filter(({ daily }) => daily === group)]),
    "`peaks help --all` lists every command.",
  );
}
