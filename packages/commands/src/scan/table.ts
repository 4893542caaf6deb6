import type { Command } from "../command.js";
import { command } from "../command.js";
import { all, preview, sessionId } from "../options.js";

export const scanCommands: Command[] = [
  command({
    name: "scan archetype",
    summary: "Tell what kind of project this is",
    example: "peaks scan archetype",
    options: { all },
    load: async () => (await import("./archetype.js")).archetype,
  }),
  command({
    name: "scan libraries",
    summary: "List the declared libraries, and flag majors with breaking changes",
    example: "peaks scan libraries --all",
    options: { all },
    load: async () => (await import("./libraries.js")).libraries,
  }),
  command({
    name: "scan project",
    summary: "Find the stack, its conflicts and legacy patterns",
    example: "peaks scan project --apply",
    options: { ...preview, all, sessionId },
    load: async () => (await import("./project.js")).project,
  }),
  command({
    name: "scan existing-system",
    summary: "Find the design tokens and conventions in use",
    example: "peaks scan existing-system",
    options: { all },
    load: async () => (await import("./existing-system.js")).existingSystem,
  }),
];
