import type { Command, Option, Options } from "@peaks/commands";
import { flagName, globalOptions, table } from "@peaks/commands";
import { expect, test } from "vitest";

function row([key, option]: [string, Option]): string {
  const { type, positional, required, choices, describe } = option;
  const value = { boolean: "", count: " <n>", string: " <text>", list: " <text>…" }[type];
  const name = positional ? `<${flagName(key)}>` : `--${flagName(key)}${value}`;
  const oneOf = choices && `One of ${choices.map((choice) => `\`${choice}\``).join(", ")}`;
  const meaning = [describe, oneOf, required && "Required"].filter(Boolean).join(". ");
  return `| \`${name}\` | ${meaning.replace(/[|<]/g, "\\$&")} |`;
}

function optionTable(options: Options): string[] {
  const rows = Object.entries(options).map(row);
  return rows.length > 0 ? [["| Argument | Meaning |", "|---|---|", ...rows].join("\n")] : [];
}

function entry({ name, summary, example, options }: Command): string[] {
  return [`### ${name}`, `${summary}.`, `\`\`\`sh\n${example}\n\`\`\``, ...optionTable(options)];
}

function reference(): string {
  const groupOf = ({ name }: Command) =>
    name.includes(" ") ? `peaks ${name.split(" ")[0]}` : "peaks";
  const groups = [...new Set(table.map(groupOf))];
  const blocks = [
    "# Commands",
    "<!-- Generated from the command table by: npx vitest run apps/cli/test/reference.test.ts --update -->",
    groups.map((group) => `[${group}](#${group.replace(" ", "-")})`).join(" · "),
    "Every command takes these, and `--help`:",
    ...optionTable(globalOptions),
    "The exit status is 0 for success, 1 for a failure or a negative check, and 2 for wrong usage. `peaks --help` lists the commands of daily use, and `peaks help --all` every one. `peaks completion` prints a completion script for bash or zsh.",
    ...groups.flatMap((group) => [
      `## ${group}`,
      ...table.filter((each) => groupOf(each) === group).flatMap(entry),
    ]),
  ];
  return `${blocks.join("\n\n")}\n`;
}

test("docs/commands.md is current", async () => {
  await expect(reference()).toMatchFileSnapshot("../../../docs/commands.md");
});
