import type { Row } from "@peaks/briefing";
import type { Summary } from "@peaks/requests";
import { type Context, exists, layout } from "@peaks/runtime-fs";
import type { SprintSummary } from "@peaks/sprint";

/** The open work in a project that is not a request. Each kind is loaded only where it is used. */
export interface Surroundings {
  sprint?: SprintSummary;
}

async function readSprint(ctx: Context, warnings: string[]): Promise<SprintSummary | undefined> {
  if (!exists(ctx.root, layout.sprint)) return undefined;
  const report = (await import("@peaks/sprint")).sprintSummary(ctx);
  warnings.push(...(report?.warnings ?? []));
  return report?.data;
}

export async function readSurroundings(
  ctx: Context,
  _primary: Summary | undefined,
  warnings: string[],
): Promise<Surroundings> {
  return { sprint: await readSprint(ctx, warnings) };
}

export function surroundingRows({ sprint }: Surroundings): Row[] {
  return [["Sprint", sprint && [sprint.text, sprint.command]]];
}
