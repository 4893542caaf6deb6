import { addMemory, extractMemories, forgetMemory, listMemories, showMemory } from "@peaks/memory";
import type { Context } from "@peaks/runtime-fs";
import { count } from "@peaks/text";
import type { CliContext, Reply } from "../command.js";
import { handler, reply } from "../command.js";
import { typedPath } from "../typed-path.js";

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

export const add = handler(addMemory, (note) => [
  `${note.new ? "Wrote" : "Already in"} ${note.path}`,
]);

export function show(ctx: Context, args: { name: string }): Reply {
  return reply(showMemory(ctx, args.name), ({ title, kind, path, description, body }) => [
    title,
    `${kind}, ${path}`,
    description,
    body !== "" && `\n${body}`,
  ]);
}

export async function forget(ctx: Context, args: { name: string }): Promise<Reply> {
  return reply(await forgetMemory(ctx, args.name), ({ path }) => [`Moved to ${path}`]);
}

export const list = handler(listMemories, ({ total, byKind, memories, omitted }) => [
  count(total, "note"),
  ...memories.flatMap(({ name, title, kind, summary, body = summary }, at) => [
    kind !== memories[at - 1]?.kind && `\n${kind} (${byKind[kind]})`,
    `  ${title} (${name})`,
    body !== "" && body.replace(/^(?=.)/gm, "    "),
  ]),
  omitted > 0 && `and ${omitted} more`,
]);
