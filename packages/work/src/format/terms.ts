import { PeaksError } from "@peaks/runtime-fs";
import { type Stage, stages } from "@peaks/sync";
import { compareText, isId, plain } from "@peaks/text";

/** The WD id that text spells, in any letter case. */
export function wdIdOf(text: string): string | undefined {
  const rest = /^wd-(\d{1,9}[a-z]?)$/i.exec(plain(text))?.[1];
  return rest && `WD-${rest.toLowerCase()}`;
}

/** Gives back a WD id, and throws `INVALID_ID` for anything else. */
export function parseWdId(text: string): string {
  const id = wdIdOf(text);
  if (id) return id;
  const shown = JSON.stringify(text.slice(0, 120));
  throw new PeaksError("INVALID_ID", `${shown} is not the id of a work definition, such as WD-01.`);
}

export function wdNumber(id: string): number {
  return Number.parseInt(id.slice(3), 10) || 0;
}

/** Orders WD-9 before WD-10. */
export function byId(a: { id: string }, b: { id: string }): number {
  return wdNumber(a.id) - wdNumber(b.id) || compareText(a.id, b.id);
}

/** The name of a WD's request, worktree and feature folder. */
export function featureSlug(group: string, id: string): string {
  return `${group}--${id.toLowerCase()}`;
}

/** The group and WD that a feature slug names. */
export function parseFeatureSlug(slug: string): { group: string; id: string } | undefined {
  const at = slug.lastIndexOf("--wd-");
  const [group, id] = [slug.slice(0, Math.max(0, at)), wdIdOf(slug.slice(at + 2))];
  return id && isId(group) ? { group, id } : undefined;
}

export type { Stage };

/** What readiness makes of a stored status. */
export type WdStatus = Exclude<Stage, "DRAFT"> | "READY" | "BLOCKED";

const stageNamed = new Map<string, Stage>(stages.map((stage) => [stage, stage]));
for (const gap of "_ -") stageNamed.set(`IN${gap}PROGRESS`, "IMPLEMENTING");

/** The stage that a word names, in any letter case. */
export function stageOf(word: string): Stage | undefined {
  return stageNamed.get(word) ?? stageNamed.get(plain(word).toUpperCase());
}

/** A time as the format writes it: UTC, in whole seconds. */
export function timestamp(time: Date): string {
  return `${time.toISOString().slice(0, 19)}Z`;
}

export const idsOf = (items: readonly { id: string }[]): string[] => items.map(({ id }) => id);
