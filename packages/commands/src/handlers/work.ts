import type { Context } from "@peaks/runtime-fs";
import type { Draft, Readiness } from "@peaks/work";
import {
  addWd,
  claimWd,
  createGroup,
  decompose,
  describeSummary,
  discardCheckpoint,
  draftTemplate,
  drawGroup,
  groupStatus,
  listUnmerged,
  resolveGroup,
  validateGroup,
  workCommand,
} from "@peaks/work";
import type { CliContext, Reply } from "../handler.js";
import { handler, handlerOn, reply, typedPath, usageError } from "../handler.js";

export const create = handler(createGroup, ({ group, path }) => [`Created ${group} in ${path}`]);

export async function add(ctx: Context, args: Draft & { group: string }): Promise<Reply> {
  return reply(await addWd(ctx, args.group, args), ({ id, path }) => [`Added ${id}: ${path}`]);
}

export async function decomposeGroup(
  ctx: CliContext,
  args: { group: string; from?: string; template: boolean; discard: boolean },
): Promise<Reply> {
  const { group, from, template, discard } = args;
  if ([from, template, discard].filter(Boolean).length !== 1) {
    throw usageError("Give one of --from, --template and --discard.", "work decompose");
  }
  if (from) {
    const report = await decompose(ctx, group, typedPath(ctx, from));
    return reply(report, ({ ids }) => [`Added ${ids.join(", ")} to ${group}`]);
  }
  if (discard) {
    return reply(await discardCheckpoint(ctx, group), ({ discarded }) => [
      discarded ? "Deleted the checkpoint." : "There was no checkpoint.",
    ]);
  }
  const usage = `# Save a list like this, then: ${workCommand("decompose", group, "--from", "wds.yaml")}`;
  return reply({ data: { template: `${usage}\n${draftTemplate}` } }, (data) =>
    data.template.split("\n"),
  );
}

export const claim = handler(claimWd, ({ id, status }) => [`${id} is ${status}.`]);

function statusLines({ group, summary, wds }: Readiness): string[] {
  return [
    `${group}: ${describeSummary(summary)}`,
    ...wds.flatMap(({ id, status, title, blockers }) => [
      `  ${id.padEnd(6)} ${status.padEnd(12)} ${title}`,
      ...blockers.map((blocker) => `${" ".repeat(22)}${blocker}`),
    ]),
  ];
}

export const status = handlerOn("group", groupStatus, statusLines);
export const resolve = handlerOn("group", resolveGroup, statusLines);
export const graph = handlerOn("group", drawGroup, ({ mermaid }) => mermaid.split("\n"));

export const validate = handlerOn("group", validateGroup, ({ valid, problems }, group) =>
  valid ? [`${group} is valid.`] : problems.map(({ message }) => `  ${message}`),
);

export const unmerged = handlerOn("group", listUnmerged, (data) => {
  const ids = data.unmerged.map(({ id }) => id).join(", ");
  return [ids ? `To commit or merge: ${ids}` : "All finished work is merged."];
});
