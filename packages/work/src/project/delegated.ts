import { dispatchFolder } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { attempt, exists, layout, mainCheckout, PeaksError } from "@peaks/runtime-fs";
import { currentSession } from "@peaks/session";
import type { Row } from "@peaks/text";
import { cut } from "@peaks/text";
import type { Unreported } from "../dispatch/status.js";
import type { WorkOverview } from "./groups.js";

/** Work that is shared out among agents. A project that has none loads none of its code. */
export interface Delegated {
  work?: WorkOverview[];
  /** How many groups `work` leaves out. `peaks work resume --all` lists them. */
  omittedWork?: number;
  /** Sub-agents that were sent off and never reported. */
  dispatches?: Unreported[];
}

const MAX_GROUPS = 10;

export async function readDelegated(
  ctx: Context,
  sessionId: string | null,
  warnings: string[],
): Promise<Delegated> {
  const { root } = ctx;
  const found: Delegated = {};
  if (exists(root, layout.work) || exists(mainCheckout(root), layout.work)) {
    const { items, omitted } = cut(
      await (await import("./groups.js")).readWork(root, warnings),
      MAX_GROUPS,
    );
    Object.assign(found, { work: items, omittedWork: omitted || undefined });
  }
  const session = attempt(() => currentSession(ctx, sessionId ?? undefined));
  if (session && !(session instanceof PeaksError) && exists(root, dispatchFolder(session))) {
    const dispatches = (await import("../dispatch/status.js")).unreported(root, session, warnings);
    if (dispatches.length > 0) found.dispatches = dispatches;
  }
  return found;
}

export function delegatedRows({ work = [], dispatches = [] }: Delegated): Row[] {
  const open = work.filter(({ tally }) => tally);
  const nodes = dispatches.map(({ node }) => node).join(", ");
  return [
    ["Groups", open.map(({ command, tally }) => `${command} (${tally})`)],
    ["No report", dispatches[0] && [`sub-agents ${nodes}`, dispatches[0].command]],
  ];
}
