import { outcomeOf } from "@peaks/gates";
import type { Archived, ArchiveOptions, Unfinished } from "@peaks/openspec";
import { allRequests, hasEnded, isAbandoned, readProof, readSummary } from "@peaks/requests";
import { type Context, commandLine, type Report } from "@peaks/runtime-fs";
import { load } from "../load.js";

/**
 * The linked requests that have not passed. One that was abandoned, blocked or bypassed stops
 * counting once another has passed with the same section, or with the whole change.
 */
async function unfinished(ctx: Context, changeId: string): Promise<Unfinished[]> {
  const linked = [];
  for (const ref of allRequests(ctx.root)) {
    const { link } = readProof(ctx.root, ref);
    if (link?.changeId !== changeId) continue;
    const closed = hasEnded(ctx.root, ref) ? await load(ctx, ref) : undefined;
    linked.push({
      id: ref.id,
      section: link.section,
      passed: closed !== undefined && outcomeOf(closed.request, closed.code) === "passed",
      over: closed !== undefined || isAbandoned(readSummary(ctx.root, ref), false),
    });
  }
  const proven = linked.filter(({ passed }) => passed).map(({ section }) => section);
  return linked
    .filter(
      ({ over, section }) => !over || !(proven.includes(section) || proven.includes(undefined)),
    )
    .map(({ id }) => ({ requestId: id, command: commandLine("peaks", "resume", "--rid", id) }));
}

/** Archives an OpenSpec change, unless a request that is linked to it has not passed. */
export async function archiveLinkedChange(
  ctx: Context,
  changeId: string,
  options: Omit<ArchiveOptions, "unfinished">,
): Promise<Report<Archived>> {
  const { archiveChange } = await import("@peaks/openspec");
  return archiveChange(ctx, changeId, { ...options, unfinished: await unfinished(ctx, changeId) });
}
