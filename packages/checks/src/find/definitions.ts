import type { ProjectFiles } from "./files.js";
import { denoTask } from "./languages/deno.js";
import { makeRule, makeVariable } from "./languages/make.js";
import { readManifest, scriptsRunBy } from "./languages/package-json.js";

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
    const task = /\bdeno task (\w+)/.exec(part)?.[1];
    if (task) add(`deno ${task}`, denoTask(files, task));
    if (!/\b(npm|pnpm|yarn|jlpm|bun|run-[sp]|concurrently|nr|node --run)\b/.test(part)) continue;
    const scripts = readManifest(files)?.scripts ?? {};
    for (const name of scriptsRunBy(part, scripts))
      for (const script of [`pre${name}`, name, `post${name}`]) add(script, scripts[script]);
    // This setting decides what runs every script.
    add(".npmrc", /^\s*script-shell\s*=.*/m.exec(files.read(".npmrc") ?? "")?.[0]);
  }
}

/** The scripts and rules behind a command line, each as `name: body`. */
export function scriptsBehind(files: ProjectFiles, command: string): string[] {
  const found = new Map<string, string>();
  collect(command, files, found);
  return [...found].map(([script, body]) => `${script}: ${body}`).sort();
}

/** What a command line really does, as text to compare. */
export function define(files: ProjectFiles, command: string): string {
  const scripts = scriptsBehind(files, command);
  return scripts.length > 0 ? `${command} (${scripts.join("; ")})` : command;
}
