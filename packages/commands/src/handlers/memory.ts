import { addMemory, extractMemories, forgetMemory, listMemories, showMemory } from "@peaks/memory";
import { count } from "@peaks/text";
import type { CliContext, HandlerOf, On } from "../handler.js";
import { handler, handlerOn, reply, typedPath } from "../handler.js";

export async function extract(ctx: CliContext, args: { artifact: string[]; apply: boolean }) {
  const files = args.artifact.map((path) => typedPath(ctx, path));
  return reply(await extractMemories(ctx, files, args.apply), (data) => [
    `${count(data.extractedCount, "memory block")} found`,
    ...data.memories.map((note) => {
      const verb = data.applied ? "wrote" : "would write";
      return `  ${note.new ? verb : "already in"} ${note.path}`;
    }),
    ...data.skipped.map(({ file, line, reason }) => `  skipped ${file}:${line}: ${reason}`),
  ]);
}

export const add: HandlerOf<typeof addMemory> = handler(addMemory, (note) => [
  `${note.new ? "Wrote" : "Already in"} ${note.path}`,
]);

export const show: On<"name"> = handlerOn("name", showMemory, (note) => [
  note.title,
  `${note.kind}, ${note.path}`,
  note.description,
  note.body !== "" && `\n${note.body}`,
]);

export const forget: On<"name"> = handlerOn("name", forgetMemory, ({ path }) => [
  `Moved to ${path}`,
]);

export const list: HandlerOf<typeof listMemories> = handler(
  listMemories,
  ({ total, byKind, memories, omitted }) => [
    count(total, "note"),
    ...memories.flatMap(({ name, title, kind, summary, body = summary }, at) => [
      kind !== memories[at - 1]?.kind && `\n${kind} (${byKind[kind]})`,
      `  ${title} (${name})`,
      body !== "" && body.replace(/^(?=.)/gm, "    "),
    ]),
    omitted > 0 && `and ${omitted} more`,
  ],
);
