import type { Context } from "@peaks/runtime-fs";
import type { Draft } from "@peaks/work";
import {
  addWd,
  createGroup,
  decompose,
  discardCheckpoint,
  draftTemplate,
  workCommand,
} from "@peaks/work";
import type { CliContext, Reply } from "../command.js";
import { handler, reply, usageError } from "../command.js";
import { typedPath } from "../typed-path.js";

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
