import { isAbandoned, outcomeOf } from "@peaks/gates";
import type { RequestRef } from "@peaks/requests";
import { allRequests, hasEnded, ledgerPath, readSubject, readSummary } from "@peaks/requests";
import { type Context, otherCheckouts } from "@peaks/runtime-fs";
import { type Action, action } from "@peaks/text";

/** The requests of every checkout. Of one that was committed and so has copies, the nearest counts. */
function everyRequest(here: string): { root: string; ref: RequestRef }[] {
  const found = new Map<string, { root: string; ref: RequestRef }>();
  for (const root of [here, ...otherCheckouts(here)].reverse()) {
    for (const ref of allRequests(root)) found.set(ledgerPath(ref), { root, ref });
  }
  return [...found.values()];
}

/**
 * The linked requests that have not passed. One that was abandoned, blocked or bypassed stops
 * counting once another has passed with the same section, or with the whole change.
 */
export async function unfinishedRequests(
  ctx: Context,
  changeId: string,
): Promise<{ requestId: string; command: Action }[]> {
  const linked = [];
  for (const { root, ref } of everyRequest(ctx.root)) {
    const { state } = readSummary(root, ref);
    const { link } = state;
    if (link?.changeId !== changeId) continue;
    const closed = hasEnded(root, ref) ? await readSubject({ ...ctx, root }, ref) : undefined;
    const elsewhere = root === ctx.root ? [] : ["--project", root];
    linked.push({
      requestId: ref.id,
      command: action("peaks resume", "--rid", ref.id, ...elsewhere),
      section: link.section,
      passed: closed !== undefined && outcomeOf(closed.request, closed.code) === "passed",
      over: closed !== undefined || isAbandoned(state),
    });
  }
  const proven = linked.filter(({ passed }) => passed).map(({ section }) => section);
  return linked
    .filter(
      ({ over, section }) => !over || !(proven.includes(section) || proven.includes(undefined)),
    )
    .map(({ requestId, command }) => ({ requestId, command }));
}
