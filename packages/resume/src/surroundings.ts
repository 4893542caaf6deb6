import type { Row } from "@peaks/briefing";
import type { Summary } from "@peaks/requests";
import { type Context, exists, layout } from "@peaks/runtime-fs";
import type { SprintSummary } from "@peaks/sprint";
import { type Delegated, delegatedRows, readDelegated } from "./delegated.js";

/** The open work in a project that is not a request. Each kind is loaded only where it is used. */
export interface Surroundings extends Delegated {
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
  primary: Summary | undefined,
  warnings: string[],
): Promise<Surroundings> {
  const delegated = await readDelegated(ctx, primary, warnings);
  return { ...delegated, sprint: await readSprint(ctx, warnings) };
}

export function surroundingRows({ sprint, ...delegated }: Surroundings): Row[] {
  return [...delegatedRows(delegated), ["Sprint", sprint && [sprint.text, sprint.command]]];
}
