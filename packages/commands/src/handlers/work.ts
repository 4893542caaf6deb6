import { layout } from "@peaks/runtime-fs";
import * as work from "@peaks/work";
import type { CliContext, Handler, HandlerOf, On, Reply } from "../handler.js";
import { handler, handlerOn, reply, typedPath, usageError } from "../handler.js";

export const create: HandlerOf<typeof work.createGroup> = handler(
  work.createGroup,
  ({ group, path }) => [`Created ${group} in ${path}`],
);

export const add: Handler<work.Draft & { group: string; alone: boolean }> = handler(
  (ctx, args) => work.addWd(ctx, args.group, args),
  ({ id, path }) => [`Added ${id}: ${path}`],
);

type Decompose = { group: string; from?: string } & Record<
  "template" | "discard" | "alone",
  boolean
>;

export async function decomposeGroup(ctx: CliContext, args: Decompose): Promise<Reply> {
  const { group, from, template, discard } = args;
  if ([from, template, discard].filter(Boolean).length !== 1) {
    throw usageError("Give one of --from, --template and --discard.", "work decompose");
  }
  if (from) {
    const report = await work.decompose(ctx, group, typedPath(ctx, from), args);
    return reply(report, ({ ids }) => [`Added ${ids.join(", ")} to ${group}`]);
  }
  if (discard) {
    return reply(await work.discardCheckpoint(ctx, group), ({ discarded }) => [
      discarded ? "Deleted the checkpoint." : "There was no checkpoint.",
    ]);
  }
  const usage = `# Save a list like this, then: ${work.workCommand("decompose", group, "--from", `${layout.runtime}/wds.yaml`)}`;
  const text = `${usage}\n${work.draftTemplate}`;
  return reply({ data: { template: text } }, () => text.split("\n"));
}

export const claim: HandlerOf<typeof work.claimWd> = handler(work.claimWd, ({ id, status }) => [
  `${id} is ${status}.`,
]);

function statusLines({ group, summary, wds }: work.Readiness): string[] {
  return [
    `${group}: ${work.describeSummary(summary)}`,
    ...wds.flatMap(({ id, status, title, blockers }) => [
      `  ${id.padEnd(6)} ${status.padEnd(12)} ${title}`,
      ...blockers.map((blocker) => `${" ".repeat(22)}${blocker}`),
    ]),
  ];
}

export const status: On<"group"> = handlerOn("group", work.groupStatus, statusLines);
export const resolve: On<"group"> = handlerOn("group", work.resolveGroup, statusLines);
export const graph: On<"group"> = handlerOn("group", work.drawGroup, ({ mermaid }) =>
  mermaid.split("\n"),
);

export const validate: On<"group"> = handlerOn("group", work.validateGroup, (data) =>
  data.valid ? [`${data.group} is valid.`] : data.problems.map(({ message }) => `  ${message}`),
);
