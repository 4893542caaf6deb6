import { present } from "@peaks/text";
import { scriptsBehind } from "../definitions.js";
import { inCi, type Place, rewrites } from "../language.js";
import { type Scripts, scriptsRunBy } from "./package-json.js";

// The type, lint and format checks of a Node project.

const kinds = ["typecheck", "lint", "format"] as const;
type Kind = (typeof kinds)[number];

/** The names that people give to each kind of script, the likeliest first. Beside `lint:check`, `lint` tends to fix. */
const scriptNames: Record<Kind, RegExp[]> = {
  typecheck: [
    /^type-?check$/,
    /^(check|test|lint)[:-](types?|type-?check|tsc|typescript)$|^(types?|ts|tsc)[:-]check$/,
    /^tsc$/,
  ],
  lint: [/^lint[:-](check|ci)$/, /^lint$/, /^(check|test)[:-](es)?lint$|^eslint$/],
  format: [
    /^(format|fmt|prettier)[:-](check|ci)$|^(check|test|lint)[:-](format|fmt|prettier|formatting)$/,
  ],
};

/** The tools of each kind, as they are called when they only check. */
const tools: Record<Kind, RegExp> = {
  typecheck:
    /^((vue-)?tsc|tsgo)\b.* --noEmit\b|^(tsd|tstyche|svelte-check|flow check|astro check)\b/,
  lint: /^(eslint|oxlint|xo|standard|stylelint|next lint|biome (lint|check|ci))( |$)/,
  format:
    /^(prettier|oxfmt)\b.* (--check|-c|-l|--list-different)( |$)|^(dprint check|biome format)\b/,
};

/** How each package manager runs an installed tool, where that is not by its own name alone. */
const execOf: Record<string, string> = { npm: "npx", bun: "bun run" };

/** A command without whatever finds its tool. */
const bare = (command: string): string =>
  command
    .trim()
    .replace(/^(npx( --no(-install)?)?|bunx|(npm|pnpm|yarn) exec|yarn run|pnpm|yarn) +/, "");

/** The kind of a script that runs nothing but checking tools. */
function kindByTools(body = ""): Kind | undefined {
  const found = body
    .split("&&")
    .map((command) => kinds.find((kind) => tools[kind].test(bare(command))));
  return found.every(Boolean) ? found[0] : undefined;
}

function kindOfScript(name: string, body = ""): Kind | undefined {
  const byName = kinds.find((kind) => scriptNames[kind].some((pattern) => pattern.test(name)));
  if (name === "lint") return "lint";
  return kindByTools(body) ?? byName ?? (name.startsWith("typecheck:") ? "typecheck" : undefined);
}

/** The checking scripts that some commands run, also through a script such as `ci` that does more. */
function scriptsReached(commands: readonly string[], table: Scripts["table"]): string[] {
  const reached = new Set(commands.flatMap((command) => scriptsRunBy(command, table)));
  // Whatever the test script runs is run with it.
  reached.delete("test");
  for (const name of reached) {
    const inner = kindOfScript(name, table[name]) ? [] : scriptsRunBy(table[name] ?? "", table);
    for (const each of inner.filter((script) => script !== "test")) reached.add(each);
  }
  return [...reached].filter((name) => kindOfScript(name, table[name]));
}

/** Of each kind, what the CI runs, or else the script with the usual name. None of them changes a file. */
export function staticChecks(
  { files, ci: typed }: Place,
  { table, names, manager, run }: Scripts,
): Record<Kind, string[]> {
  const behind = (name: string): string => scriptsBehind(files, run(name)).join("\n");
  // ESLint can be told not to fix.
  const commandFor = (name: string): string | false =>
    rewrites(behind(name))
      ? /^eslint [^&|;]*$/.test(table[name] ?? "") && run(name, "--no-fix")
      : run(name);
  // With this setting, plain `tsc` only checks.
  const emitsNothing = /"noEmit"\s*:\s*true/.test(files.read("tsconfig.json") ?? "");
  const ci = typed.map((line) =>
    emitsNothing && bare(line) === "tsc" && !("tsc" in table) ? `${line} --noEmit` : line,
  );
  const isTool = (line: string): boolean =>
    !!kindByTools(line) && !((bare(line).split(" ")[0] ?? "") in table && !line.startsWith("npx"));
  const direct = (kind: Kind): string[] =>
    inCi({ ci: ci.filter(isTool).map(bare) }, tools[kind]).map(
      (line) => `${execOf[manager] ?? manager} ${line}`,
    );
  const scriptLines = ci.filter((line) => !isTool(line));
  const byCi = scriptsReached(scriptLines, table);

  const scriptsOf = (kind: Kind): string[] => {
    const fits = (name: string): boolean =>
      kindOfScript(name, table[name]) === kind && !!commandFor(name);
    if (byCi.some(fits) || direct(kind).length > 0) return byCi.filter(fits);
    const patterns = [...scriptNames[kind], /^(check|format|fmt|prettier|types)$/];
    return patterns
      .flatMap((pattern) => names.filter((name) => pattern.test(name) && fits(name)))
      .slice(0, 1);
  };
  const chosen = kinds.flatMap(scriptsOf);
  const isRunByAnother = (name: string): boolean =>
    chosen.some((other) => other !== name && `\n${behind(other)}`.includes(`\n${name}: `));
  const commandsOf = (kind: Kind): string[] => {
    const scripts = scriptsOf(kind).filter((name) => !isRunByAnother(name));
    return present(...scripts.map(commandFor), ...direct(kind));
  };
  return {
    typecheck: commandsOf("typecheck"),
    lint: commandsOf("lint"),
    format: commandsOf("format"),
  };
}
