import { FORMAT_VERSION, PeaksError } from "@peaks/runtime-fs";
import { action } from "@peaks/text";
import { parsed, type Round } from "../round.js";
import { obstacleOf, renewed, SharedGroup } from "./claim.js";
import type { HeldItem } from "./held.js";

const fileOf = (slug: string): string => `group.${slug}.json`;

/** Brings what this clone knows of the groups up to the remote. */
export function readGroups(round: Round): void {
  const { shared, seen } = round;
  const slugOf = (name: string): string => name.slice("group.".length, -".json".length);
  const entries = [...shared.entries.values()].filter(({ name }) => name.startsWith("group."));
  const known = Object.entries(seen.groups).filter(
    ([slug, { id }]) => shared.entries.get(fileOf(slug))?.id === id,
  );
  seen.groups = Object.fromEntries(known);
  const fresh = entries.filter(({ name }) => !Object.hasOwn(seen.groups, slugOf(name)));
  for (const [{ name, id }, group] of parsed(round, fresh, SharedGroup))
    seen.groups[slugOf(name)] = { ...group, id };
}

/** A group as this round would leave it on the remote. */
export function groupIn({ seen, edited, refused }: Round, slug: string): SharedGroup {
  const damage = refused.get(fileOf(slug));
  if (damage)
    throw new PeaksError("DAMAGED_FILE", `On the remote, ${damage}`, {
      nextActions: [action("peaks sync", "--drop", fileOf(slug))],
    });
  const { ids = [], claims = {} } = edited.get(slug) ?? seen.groups[slug] ?? {};
  return { ids, claims };
}

export function editGroup(round: Round, slug: string, change: Partial<SharedGroup>): void {
  const { ids, claims } = groupIn(round, slug);
  const group = {
    ids: [...new Set([...ids, ...(change.ids ?? [])])],
    claims: { ...claims, ...change.claims },
  };
  round.edited.set(slug, group);
  round.writes.set(fileOf(slug), { version: FORMAT_VERSION, ...group });
}

/** Notes the groups as a push has left them. */
export function rememberGroups({ seen, edited, shared }: Round): void {
  for (const [slug, group] of edited)
    seen.groups[slug] = { ...group, id: shared.entries.get(fileOf(slug))?.id ?? "" };
}

/** Tells the team of this clone's stages and renews its leases. Gives the WDs that another clone has taken. */
export function tellStages(round: Round, held: readonly HeldItem[]): HeldItem[] {
  const { me, ctx, refused, warnings } = round;
  const now = ctx.now();
  return held.filter((item) => {
    const { group, id, stage } = item;
    if (refused.has(fileOf(group))) return false;
    const present = groupIn(round, group).claims[id];
    const isLost = obstacleOf(present, { clone: me.clone, now, expected: stage }) !== undefined;
    const claim = !isLost && renewed(present, item, me, now);
    if (claim) editGroup(round, group, { claims: { [id]: claim } });
    if (isLost)
      warnings.add(
        `${id} of ${group} is ${present?.stage} with ${present?.owner}, and not this clone's.`,
      );
    return isLost;
  });
}
