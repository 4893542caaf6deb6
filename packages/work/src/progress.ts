import type { Outcome } from "@peaks/gates";
import type { Context } from "@peaks/runtime-fs";
import { moveWd } from "./claim.js";
import { parseFeatureSlug } from "./format/ids.js";
import type { Stage } from "./format/lifecycle.js";
import { answerMarker } from "./jobs/markers.js";
import type { Place } from "./place.js";
import { findGroup } from "./place.js";
import type { Group } from "./read.js";
import { readGroup } from "./read.js";
import type { Wd } from "./readiness.js";

// How the life of a WD's request moves the WD.

export interface Assigned {
  group: Group;
  wd: Wd;
}

/** The WD that a request carries out, if its id names one. */
export async function findAssigned(root: string, requestId: string): Promise<Assigned | undefined> {
  const named = parseFeatureSlug(requestId);
  const place = named && findGroup(root, named.group);
  const group = place && (await readGroup(place));
  const wd = group?.wds.find(({ id }) => id === named?.id);
  return group && wd && { group, wd };
}

/** Makes a WD that was being planned SPECIFIED. Tells whether it was. */
export async function recordPlanned(ctx: Context, place: Place, id: string): Promise<boolean> {
  const moved = await moveWd(ctx, place, id, ({ stage }) =>
    stage === "SPECIFYING" || stage === "DRAFT" ? "SPECIFIED" : undefined,
  );
  if (moved) await answerMarker(ctx, place, id, { result: "specified" });
  return moved;
}

function stageAfter(stage: Stage, ending: Outcome | "abandoned"): Stage {
  if (ending === "passed") return "COMPLETE";
  if (stage === "DRAFT" || stage === "SPECIFYING") return "DRAFT";
  // Throwing away a leftover request undoes nothing that was finished in another way.
  return stage === "COMPLETE" && ending === "abandoned" ? stage : "SPECIFIED";
}

/** Completes a WD whose request passed, gives any other back, and acknowledges its marker. */
export async function recordEnding(
  ctx: Context,
  place: Place,
  id: string,
  ending: Outcome | "abandoned",
): Promise<void> {
  await moveWd(ctx, place, id, ({ stage }) => stageAfter(stage, ending));
  await answerMarker(ctx, place, id, { result: ending });
}
