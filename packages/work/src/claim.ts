import type { Outcome } from "@peaks/gates";
import { type Context, damagedFile, editText, PeaksError, readText } from "@peaks/runtime-fs";
import { isShared, noteStage, stages } from "@peaks/sync";
import { editLine, insertAfter, parseLines } from "@peaks/text";
import { parseDefinition } from "./format/definition.js";
import { type Stage, stageOf } from "./format/terms.js";
import { requireWd, type Wd } from "./group.js";
import { answerMarker } from "./jobs/store.js";
import type { GroupReport, Place, WdTarget } from "./place.js";
import { requireGroup, withGroupLock, workCommand, workError } from "./place.js";
import { readGroup } from "./read.js";
import { resolveLocked } from "./resolve.js";
import { type TeamOptions, withClaim } from "./team.js";

const STATUS = /^([*`"']*status[*`"']* *[:：](?:\*\*)?)([\s*`"']*)([^#*`"']*)/i;

/** A WD's text with a new status. Only that word changes; with no status line, one is added. */
export function withStatus(text: string, stage: Stage): string {
  const lines = parseLines(text);
  const [opening, closing] = lines.filter(({ raw }) => /^(---|\.\.\.)\s*$/.test(raw));
  const header = lines.slice(opening?.number, closing?.number);
  const line = header.find(({ raw }) => STATUS.test(raw));
  if (!line) return insertAfter(text, (closing?.number ?? 2) - 1, [`status: ${stage}`]);
  return editLine(text, line.number, (raw) =>
    raw.replace(STATUS, (_, key: string, lead: string, old: string) => {
      const gap = old === "" && raw.includes("#") ? " " : old.slice(old.trimEnd().length);
      return `${key}${lead || " "}${stage}${gap}`;
    }),
  );
}

/**
 * Gives a WD the stage that `decide` picks from its state under the group's lock, and resolves the
 * group. Tells whether it picked one.
 */
export function moveWd(
  ctx: Context,
  place: Place,
  id: string,
  decide: (wd: Wd) => Stage | undefined,
): Promise<boolean> {
  return withGroupLock(place, async () => {
    const wd = requireWd(await readGroup(place), id);
    const stage = decide(wd);
    if (!stage) return false;
    const { path } = wd;
    const edited = withStatus(readText(place.root, path) ?? "", stage);
    const reread = await parseDefinition(path, edited).catch(() => undefined);
    if (reread?.stored !== stage)
      throw damagedFile(path, "its status is not on a line of its own.");
    editText(place.root, path, () => edited);
    await resolveLocked(ctx, place);
    if (isShared(ctx)) await noteStage(ctx, { group: place.slug, id: wd.id }, { stage });
    return true;
  });
}

export function claimConflict(slug: string, wd: Wd, expected: string): PeaksError {
  const actual = wd.stored || "without a status";
  return new PeaksError("CLAIM_CONFLICT", `${wd.id} is ${actual}, not ${expected}.`, {
    data: { id: wd.id, expected, actual: wd.stored },
    nextActions: [workCommand("resume", slug)],
  });
}

function requireStage(word: string | undefined, label: string): Stage {
  const stage = stageOf(word ?? "");
  if (stage) return stage;
  const hint = /^ready$/i.test(word ?? "") ? " A READY WD is claimed from DRAFT." : "";
  const message = `${label} is one of ${stages.join(", ")}.${hint}`;
  throw workError("USAGE", message, "claim", "--help");
}

export interface Claim extends WdTarget, TeamOptions {
  /** Empty for a WD that has no status line. */
  expected?: string;
  new?: string;
}

/** Compare and swap of a WD's stored status. Of any number of simultaneous claims, one wins. */
export async function claimWd(
  ctx: Context,
  claim: Claim,
): GroupReport<{ id: string; from: string; status: Stage }> {
  const from = claim.expected === "" ? "" : requireStage(claim.expected, "<expected>");
  const status = requireStage(claim.new, "<new>");
  const { group, id } = claim;
  const place = requireGroup(ctx.root, group);
  const swap = (wd: Wd): Stage => {
    if ((wd.stored && wd.stage) === from) return status;
    throw claimConflict(group, wd, from || "without a status");
  };
  const wd = requireWd(await readGroup(place), id);
  const team = { ...claim, retry: workCommand("claim", group, id, from, status) };
  const shared = { group, id: wd.id, from: wd.stage, expected: wd.stage, stage: swap(wd) };
  await withClaim(ctx, team, shared, () => moveWd(ctx, place, id, swap));
  return { data: { group, id, from, status } };
}

/** How a request ended. */
export type Ending = Outcome | "abandoned";

/** Makes a WD that was being planned SPECIFIED. */
export async function recordPlanned(ctx: Context, place: Place, id: string): Promise<void> {
  const moved = await moveWd(ctx, place, id, ({ stage }) =>
    stage === "SPECIFYING" || stage === "DRAFT" ? "SPECIFIED" : undefined,
  );
  if (moved) await answerMarker(ctx, place, id, { result: "specified" });
}

/**
 * Completes a WD whose request passed, gives any other back, and acknowledges its marker. One that
 * `awaitsLanding` stays IMPLEMENTING.
 */
export async function recordEnding(
  ctx: Context,
  place: Place,
  id: string,
  ending: Ending,
  awaitsLanding = false,
): Promise<void> {
  await moveWd(ctx, place, id, ({ stage }) => {
    if (awaitsLanding) return stage === "IMPLEMENTING" ? undefined : "IMPLEMENTING";
    if (ending === "passed") return "COMPLETE";
    if (stage === "DRAFT" || stage === "SPECIFYING") return "DRAFT";
    // Abandoning a leftover request does not undo a WD that was completed in another way.
    return stage === "COMPLETE" && ending === "abandoned" ? stage : "SPECIFIED";
  });
  await answerMarker(ctx, place, id, { result: ending });
}
