import type { Checks } from "@peaks/runtime-fs";
import type { ProjectFiles } from "./files.js";
import { makeRule, makeVariable } from "./make.js";
import { readManifest } from "./node-project.js";

/** Adds to `found` the package scripts, make rules and make variables that a command line runs, at any depth. */
function collect(line: string, files: ProjectFiles, found: Map<string, string>): void {
  const add = (name: string, body: string | undefined): void => {
    if (!body || found.has(name)) return;
    found.set(name, body);
    collect(body, files, found);
  };
  for (const [, name = ""] of line.matchAll(/\$[({](\w+)[)}]/g))
    add(`$(${name})`, makeVariable(files, name));
  for (const part of line.split(/[&|;\n]/)) {
    const words = part.split(/[\s"']+/);
    if (words.includes("make"))
      for (const word of words) add(`make ${word}`, makeRule(files, word));
    if (!words.some((word) => /^(npm|pnpm|yarn|bun|run-[sp]|npm-run-all)$/.test(word))) continue;
    for (const [name, body] of Object.entries(readManifest(files)?.scripts ?? {})) {
      const called = (word: string): boolean =>
        [word, `pre${word}`, `post${word}`].includes(name) ||
        (word.endsWith(":*") && name.startsWith(word.slice(0, -1)));
      if (words.some(called)) add(name, body);
    }
    // This setting decides what runs every script.
    add(".npmrc", /^\s*script-shell\s*=.*/m.exec(files.read(".npmrc") ?? "")?.[0]);
  }
}

/** What each check really does: its command and the scripts behind it, as text to compare. */
export function defineChecks(files: ProjectFiles, checks: Checks): Record<string, string> {
  return Object.fromEntries(
    Object.entries(checks).map(([name, command = ""]) => {
      const found = new Map<string, string>();
      collect(command, files, found);
      const scripts = [...found].map(([script, body]) => `${script}: ${body}`).sort();
      return [name, scripts.length > 0 ? `${command} (${scripts.join("; ")})` : command];
    }),
  );
}
