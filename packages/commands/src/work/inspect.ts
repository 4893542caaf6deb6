import type { Context } from "@peaks/runtime-fs";
import type { Readiness } from "@peaks/work";
import {
  describeSummary,
  drawGroup,
  groupStatus,
  listUnmerged,
  resolveGroup,
  validateGroup,
} from "@peaks/work";
import type { Reply } from "../command.js";
import { reply } from "../command.js";

type Args = { group: string };

function statusLines({ group, summary, wds }: Readiness): string[] {
  return [
    `${group}: ${describeSummary(summary)}`,
    ...wds.flatMap(({ id, status, title, blockers }) => [
      `  ${id.padEnd(6)} ${status.padEnd(12)} ${title}`,
      ...blockers.map((blocker) => `${" ".repeat(22)}${blocker}`),
    ]),
  ];
}

export async function status(ctx: Context, { group }: Args): Promise<Reply> {
  return reply(await groupStatus(ctx, group), statusLines);
}

export async function resolve(ctx: Context, { group }: Args): Promise<Reply> {
  return reply(await resolveGroup(ctx, group), statusLines);
}

export async function validate(ctx: Context, { group }: Args): Promise<Reply> {
  return reply(await validateGroup(ctx, group), ({ valid, problems }) =>
    valid ? [`${group} is valid.`] : problems.map(({ message }) => `  ${message}`),
  );
}

export async function unmerged(ctx: Context, { group }: Args): Promise<Reply> {
  return reply(await listUnmerged(ctx, group), (data) => [
    data.unmerged.length > 0
      ? `To commit or merge: ${data.unmerged.map(({ id }) => id).join(", ")}`
      : "All finished work is merged.",
  ]);
}

export async function graph(ctx: Context, { group }: Args): Promise<Reply> {
  return reply(await drawGroup(ctx, group), ({ mermaid }) => mermaid.split("\n"));
}
