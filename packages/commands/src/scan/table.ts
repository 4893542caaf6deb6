import { command } from "../command.js";
import { all, preview, sessionId } from "../options.js";

export const scanCommands = [
  command({
    name: "scan archetype",
    summary: "Tell what kind of project this is",
    options: { all },
    load: async () => (await import("./archetype.js")).archetype,
  }),
  command({
    name: "scan libraries",
    summary: "List the declared libraries, and flag majors with breaking changes",
    example: "peaks scan libraries --all",
    options: { all },
    load: async () => (await import("./project.js")).libraries,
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
    options: { all },
    load: async () => (await import("./archetype.js")).existingSystem,
  }),
  command({
    name: "standards init",
    summary: "Write rules for coding agents, drawn from this project's scan",
    example: "peaks standards init --apply",
    options: preview,
    load: async () => (await import("./project.js")).sync("init"),
  }),
  command({
    name: "standards update",
    summary: "Bring those rules in line with the project as it is",
    example: "peaks standards update --dry-run",
    options: preview,
    load: async () => (await import("./project.js")).sync("update"),
  }),
];
