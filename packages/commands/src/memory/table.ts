import { command } from "../command.js";
import { argument, preview } from "../options.js";

const name = { ...argument, describe: "The note's name" } as const;

const filters = {
  kind: { type: "string", describe: "Only notes of this kind" },
  budget: { type: "count", describe: "Print at most this many tokens (default 2000)" },
} as const;

export const memoryCommands = [
  command({
    name: "memory extract",
    summary: "Turn a document's memory blocks into notes",
    example: "peaks memory extract --artifact handoff.md --apply",
    options: {
      artifact: { type: "list", required: true, describe: "The documents to read" },
      ...preview,
    },
    load: async () => (await import("./notes.js")).extract,
  }),
  command({
    name: "memory add",
    summary: "Write one note",
    example: 'peaks memory add "Money is integer cents" --kind convention --body "Round once."',
    options: {
      title: { ...argument, describe: "The fact, in a line" },
      kind: {
        type: "string",
        describe:
          "rule, convention, decision, feedback, lesson, module, reference or project (the default)",
      },
      body: { type: "string", describe: "The details and the reason" },
    },
    load: async () => (await import("./notes.js")).add,
  }),
  command({
    name: "memory show",
    summary: "Print one note",
    example: "peaks memory show money-is-integer-cents",
    options: { name },
    load: async () => (await import("./notes.js")).show,
  }),
  command({
    name: "memory forget",
    summary: "Move a note to archived/",
    example: "peaks memory forget money-is-integer-cents",
    options: { name },
    load: async () => (await import("./notes.js")).forget,
  }),
  command({
    name: "memory search",
    summary: "Find the notes on a subject",
    example: 'peaks memory search "rounding money"',
    options: {
      query: { ...argument, describe: "Words to look for" },
      ...filters,
    },
    load: async () => (await import("./search.js")).search,
  }),
  command({
    name: "project memories",
    summary: "List the project's notes, rules first",
    example: "peaks project memories --kind rule",
    options: { ...filters, full: { type: "boolean", describe: "Every note, with its body" } },
    load: async () => (await import("./notes.js")).list,
  }),
];
