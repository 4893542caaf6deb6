import type { Row } from "@peaks/briefing";
import type { Summary } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";

/** The open work in a project that is not a request. */
export type Surroundings = Record<never, never>;

export async function readSurroundings(
  _ctx: Context,
  _primary: Summary | undefined,
  _warnings: string[],
): Promise<Surroundings> {
  return {};
}

export function surroundingRows(_found: Surroundings): Row[] {
  return [];
}
