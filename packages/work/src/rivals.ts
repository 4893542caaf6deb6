import type { Resume } from "@peaks/resume";
import type { Context } from "@peaks/runtime-fs";
import { claimHolders, type Holder } from "@peaks/sync";
import { memoize } from "@peaks/text";
import { parseFeatureSlug } from "./format/terms.js";
import { type Place, placeOf, workCommand } from "./place.js";

/** The other clone that has a WD now, as far as this one knows. */
export function rivalsFor(ctx: Context, place: Place): (id: string) => Holder | undefined {
  const holders = claimHolders(ctx, place);
  return (id) => (holders.get(id)?.isRival ? holders.get(id) : undefined);
}

/** Marks the requests of a briefing whose WDs other clones have. Resuming one would be refused. */
export function withRivals(ctx: Context, resume: Resume): Resume {
  const rivalsIn = memoize((slug: string) => rivalsFor(ctx, placeOf(ctx.root, slug)));
  const ownerOf = (requestId: string | null): string | undefined => {
    const named = requestId ? parseFeatureSlug(requestId) : undefined;
    return named && rivalsIn(named.group)(named.id)?.owner;
  };
  const others = resume.others.map((each) => ({ ...each, takenBy: ownerOf(each.requestId) }));
  const takenBy = resume.outcome ? undefined : ownerOf(resume.requestId);
  if (!takenBy) return { ...resume, others };
  const command = workCommand("resume", parseFeatureSlug(resume.requestId ?? "")?.group ?? "");
  const option = { id: "group", label: "See what else its group has", command, recommended: true };
  return { ...resume, others, takenBy, options: [option] };
}
