import { resolve } from "node:path";
import type { ListOptions } from "@peaks/memory";
import { addMemory, extractMemories, forgetMemory, listMemories, showMemory } from "@peaks/memory";
import type { Context } from "@peaks/runtime-fs";
import { exists } from "@peaks/runtime-fs";
import { count } from "@peaks/text";
import type { CliContext, Reply } from "../command.js";
import { reply } from "../command.js";

export async function extract(
  ctx: CliContext,
  args: { artifact: string[]; apply: boolean },
): Promise<Reply> {
  // A path may be typed from the current folder, or copied from peaks' output, which is from the root.
  const files = args.artifact.map((path) =>
    exists(ctx.cwd, path) ? resolve(ctx.cwd, path) : path,
  );
  return reply(await extractMemories(ctx, files, args.apply), (data) => [
    `${count(data.extractedCount, "memory block")} found`,
    ...data.memories.map((note) => {
      const verb = data.applied ? "wrote" : "would write";
      return `  ${note.new ? verb : "already in"} ${note.path}`;
    }),
    ...data.skipped.map(({ file, line, reason }) => `  skipped ${file}:${line}: ${reason}`),
  ]);
}

export async function add(
  ctx: Context,
  args: { title: string; kind?: string; body?: string },
): Promise<Reply> {
  return reply(await addMemory(ctx, args), (note) => [
    `${note.new ? "Wrote" : "Already in"} ${note.path}`,
  ]);
}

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

export function list(ctx: Context, args: ListOptions): Reply {
  return reply(listMemories(ctx, args), ({ total, byKind, memories, omitted }) => [
    count(total, "note"),
    ...memories.flatMap(({ name, title, kind, summary, body = summary }, at) => [
      kind !== memories[at - 1]?.kind && `\n${kind} (${byKind[kind]})`,
      `  ${title} (${name})`,
      body !== "" && body.replace(/^(?=.)/gm, "    "),
    ]),
    omitted > 0 && `and ${omitted} more`,
  ]);
}
